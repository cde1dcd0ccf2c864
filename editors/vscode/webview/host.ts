import type { FromPage } from "../src/messages";

const host = acquireVsCodeApi();

export function send(message: FromPage): void {
  host.postMessage(message);
}
