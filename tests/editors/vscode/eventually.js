import { setTimeout } from "node:timers/promises";

export const TIMEOUT_MS = 60_000;

/** Retries `check` until it stops throwing, and gives its result. */
export async function eventually(check) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}
