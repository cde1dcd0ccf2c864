import { after, before, beforeEach } from "node:test";
import { CodeServer } from "./code-server.js";
import { Workbench } from "./workbench.js";

/**
 * One VS Code for a file's tests, each of which starts with no editor open.
 * `prepare` may write files first, and give options for `CodeServer.start`.
 */
export function useVsCode(prepare) {
  const [host, code] = [new CodeServer(), new Workbench()];
  before(async () => code.open(await host.start(prepare?.(host))));
  beforeEach(() => code.reset());
  after(async () => {
    await code.browser?.close();
    await host.stop();
  });
  return { host, code };
}
