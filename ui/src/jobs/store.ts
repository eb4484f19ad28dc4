import { useMemo } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { backend } from "../backend/commands";
import type { ProjectPath, Resolution, RunId, RunRecord } from "../backend/types";
import { dismissToast, showError, showToast } from "../toast/store";
import { hasJustApplied, type Overview, overview } from "./overview";

/** How far back to look for runs that still need the person. */
const RUNS_LIMIT = 500;
const DISMISSALS_KEPT = 50;

const useRuns = create<{ runs: ReadonlyMap<RunId, RunRecord> }>(() => ({ runs: new Map() }));
const useDismissed = create(persist(() => ({ ids: [] as RunId[] }), { name: "dismissed-failures" }));

let watching: { root: string; since: number; onApplied: (run: RunRecord) => void } | undefined;

export function useOverview(): Overview {
  const { runs } = useRuns();
  const { ids } = useDismissed();
  return useMemo(() => overview([...runs.values()], ids, Date.now()), [runs, ids]);
}

/** Follows the runs of the open project. Returns the function that stops. */
export function watchRuns(root: string, onApplied: (run: RunRecord) => void) {
  watching = { root, since: Date.now(), onApplied };
  backend.runs(RUNS_LIMIT).then(addRuns, showError);
  return () => {
    watching = undefined;
    useRuns.setState({ runs: new Map() });
  };
}

export function updateRuns(news: RunRecord[]) {
  const ours = news.filter((run) => run.project === watching?.root);
  if (!watching || ours.length === 0) return;
  const before = useRuns.getState().runs;
  useRuns.setState({ runs: new Map([...before, ...ours.map((run) => [run.id, run] as const)]) });
  for (const run of ours)
    if (hasJustApplied(run, before.get(run.id), watching.since)) watching.onApplied(run);
}

/** Resolves to whether the run was queued. */
export async function requestTweak(page: ProjectPath, request: string | null): Promise<boolean> {
  // News of the last job would read as news of this one.
  dismissToast();
  try {
    addRuns([await backend.tweak(page, request)]);
    return true;
  } catch (thrown) {
    showError(thrown);
    return false;
  }
}

export async function cancelRun(id: RunId) {
  const run = await backend.cancel(id).catch(showError);
  if (run?.status === "cancelled") showToast({ kind: "note", text: "Cancelled. Your project is unchanged." });
}

export function retryRun(id: RunId) {
  dismissToast();
  return backend.retry(id).then((run) => addRuns([run]), showError);
}

export async function resolveRun(id: RunId, resolution: Resolution) {
  const run = await backend.resolve(id, resolution).catch(showError);
  if (run?.status === "cancelled") showToast({ kind: "note", text: "Discarded. Your project is unchanged." });
  if (run?.status === "conflict")
    showToast({ kind: "note", text: "Not applied: the files have changed in the meantime" });
}

export function dismissFailure(id: RunId) {
  useDismissed.setState(({ ids }) => ({ ids: [id, ...ids].slice(0, DISMISSALS_KEPT) }));
}

/** A command's answer may be older than a notice that has overtaken it, so it never replaces one. */
function addRuns(runs: RunRecord[]) {
  const known = useRuns.getState().runs;
  updateRuns(runs.filter((run) => !known.has(run.id)));
}
