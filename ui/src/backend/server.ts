// What `fettle serve` answers. Every address is relative, since the page's own holds the token.

import type { ApiError, FileDiff, ImageId, Notice, RunId, RunRecord, StepPage, StepQuery } from "./types";

export const SERVER_GONE: ApiError = {
  code: "interrupted",
  message: "Fettle has stopped serving this page, so it is no longer live.",
  fix: "Run `fettle serve` again, and open the address that it prints.",
};

export const server = {
  /** A lost connection is tried again by the browser. Notices from the meantime are not repeated. */
  subscribe(onNotice: (notice: Notice) => void, onConnection: (isConnected: boolean) => void) {
    const events = new EventSource("api/events");
    events.onmessage = (event) => onNotice(JSON.parse(event.data));
    events.onopen = () => onConnection(true);
    events.onerror = () => onConnection(false);
  },
  runs: (limit: number) => get<RunRecord[]>(`api/runs?limit=${limit}`),
  runDiff: (id: RunId) => get<FileDiff[]>(`api/runs/${id}/diff`),
  steps: (id: RunId, { from, limit, changed_after }: StepQuery) =>
    get<StepPage>(`api/runs/${id}/steps?from=${from}&limit=${limit}&changed_after=${changed_after}`),
  image: async (id: ImageId) => (await fetch(`api/images/${id}`)).arrayBuffer(),
  openInBrowser: async (address: string) => void window.open(address, "_blank", "noreferrer"),
};

async function get<T>(address: string): Promise<T> {
  const gone = () => Promise.reject(SERVER_GONE);
  const response = await fetch(address).catch(gone);
  const body = await response.json().catch(gone);
  if (!response.ok) throw body;
  return body;
}
