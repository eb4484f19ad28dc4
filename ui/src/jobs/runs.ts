// The runs that are known, kept up to date, and the one that the panel shows. Nothing here changes a run.

import { create } from "zustand";
import { persist } from "zustand/middleware";
import { asApiError } from "../backend/errors";
import { reader } from "../backend/reader";
import type { ApiError, RunId, RunRecord } from "../backend/types";
import { forSession } from "../design/session";
import { hasJustApplied } from "./overview";

/** It is also how far back to look for runs that still need the person. */
const FIRST_BATCH = 500;

type RunsState = {
  runs: ReadonlyMap<RunId, RunRecord>;
  /** `null` until the first batch has been read. */
  hasOlder: boolean | null;
  error: ApiError | null;
};

type Watch = {
  root: string | null;
  onQueued?: (run: RunRecord) => void;
  onApplied?: (run: RunRecord) => void;
};

const UNREAD: RunsState = { runs: new Map(), hasOlder: null, error: null };

export const useRuns = create<RunsState>(() => UNREAD);
export const useOpenedRun = create(persist(() => ({ id: null as RunId | null }), forSession("opened-run")));

let watching: (Watch & { since: number; limit: number }) | undefined;

/** Follows the runs of one project, or with no root of all. Returns the function that stops. */
export function watchRuns(watch: Watch) {
  watching = { ...watch, since: Date.now(), limit: FIRST_BATCH };
  readRuns();
  return () => {
    watching = undefined;
    useRuns.setState(UNREAD);
  };
}

export function openRun(id: RunId | null) {
  useOpenedRun.setState({ id });
}

export function updateRuns(news: RunRecord[]) {
  const ours = news.filter((run) => watching?.root === null || run.project === watching?.root);
  if (!watching || ours.length === 0) return;
  const before = useRuns.getState().runs;
  useRuns.setState({ runs: new Map([...before, ...ours.map((run) => [run.id, run] as const)]) });
  for (const run of ours) {
    if (!before.has(run.id) && run.created_at >= watching.since) watching.onQueued?.(run);
    if (hasJustApplied(run, before.get(run.id), watching.since)) watching.onApplied?.(run);
  }
}

/** A command's answer may be older than a notice that has overtaken it, so it never replaces one. */
export function addRun(run: RunRecord) {
  if (!useRuns.getState().runs.has(run.id)) updateRuns([run]);
}

export function readOlderRuns() {
  const { runs, hasOlder } = useRuns.getState();
  // Fewer runs than the limit means that the last request is still on its way.
  if (!watching || !hasOlder || runs.size < watching.limit) return;
  watching.limit = 2 * runs.size;
  readRuns();
}

export async function readRuns() {
  if (!watching) return;
  const [watch, { limit }, before] = [watching, watching, useRuns.getState().runs];
  try {
    const answer = await reader.runs(limit);
    if (watch !== watching) return;
    // A notice that arrived in the meantime may be newer than this answer.
    const now = useRuns.getState().runs;
    updateRuns(answer.filter(({ id }) => now.get(id) === before.get(id)));
    useRuns.setState({ hasOlder: answer.length === limit, error: null });
  } catch (thrown) {
    if (watch === watching) useRuns.setState({ error: asApiError(thrown) });
  }
}
