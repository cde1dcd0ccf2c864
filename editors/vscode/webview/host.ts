import type { FromPage, Saved } from "../src/messages";

const host = acquireVsCodeApi<Saved>();

export function send(message: FromPage): void {
  host.postMessage(message);
}

export function saved(): Saved {
  return host.getState() ?? {};
}

export function save(part: Saved): void {
  host.setState({ ...saved(), ...part });
}
