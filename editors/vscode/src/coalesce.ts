/** Runs `task` one call at a time. Calls that come meanwhile become one more run, so the last run is never stale. */
export function coalesce(task: () => Promise<void>): () => void {
  let last = Promise.resolve();
  let isQueued = false;
  const run = () => {
    isQueued = false;
    return task();
  };
  return () => {
    if (isQueued) return;
    isQueued = true;
    last = last.then(run, run);
  };
}
