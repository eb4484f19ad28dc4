import { useMemo } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { backend } from "../backend/commands";
import type { ProjectPath, Resolution, RunId, RunRecord, SeenElement } from "../backend/types";
import { askInChat } from "../chat/draft";
import { dismissToast, showError, showToast } from "../toast/store";
import { isAboutKnobs, type Overview, overview, requestOf } from "./overview";
import { addRun, openRun, useOpenedRun, useRuns } from "./runs";

const DISMISSALS_KEPT = 50;

const useDismissed = create(persist(() => ({ ids: [] as RunId[] }), { name: "dismissed-failures" }));

const SUMMED = {
  background: isAboutKnobs,
  /** Variants have a pill of their own. */
  single: (run: RunRecord) => isAboutKnobs(run) && !run.spec.variant,
  chat: (run: RunRecord) => run.kind === "chat",
  almanac: (run: RunRecord) => !isAboutKnobs(run) && run.kind !== "chat",
};

/** The lanes are summed up apart, so that none stands in for another or hides it. */
export function useOverview(of: keyof typeof SUMMED = "background"): Overview {
  const { runs } = useRuns();
  const { ids } = useDismissed();
  return useMemo(() => {
    const ours = [...runs.values()].filter(SUMMED[of]);
    return overview(ours, ids, Date.now());
  }, [runs, ids, of]);
}

/** Resolves to whether the run was queued. */
export function requestTweak(
  page: ProjectPath,
  request: string | null,
  element: SeenElement | null = null,
): Promise<boolean> {
  return queueJob(() => backend.tweak(page, request, element));
}

export function requestInstantIdeas(page: ProjectPath): Promise<boolean> {
  return queueJob(() => backend.instantIdeas(page));
}

export function requestBake(page: ProjectPath): Promise<boolean> {
  return queueJob(() => backend.bake(page));
}

export async function queueJob(queue: () => Promise<RunRecord>): Promise<boolean> {
  // News of the last job would read as news of this one.
  dismissToast();
  try {
    addRun(await queue());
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
  return backend.retry(id).then((run) => succeed(id, run), showError);
}

export async function resolveRun(id: RunId, resolution: Resolution) {
  const run = await backend.resolve(id, resolution).catch(showError);
  if (run && run.id !== id) succeed(id, run);
  else if (run?.status === "cancelled")
    showToast({ kind: "note", text: "Discarded. Your project is unchanged." });
  else if (run?.status === "conflict")
    showToast({ kind: "note", text: "Not applied: the files have changed in the meantime" });
}

export function sendToChat(run: RunRecord) {
  dismissFailure(run.id);
  askInChat(requestOf(run));
}

export function dismissFailure(id: RunId) {
  useDismissed.setState(({ ids }) => ({ ids: [...new Set([id, ...ids])].slice(0, DISMISSALS_KEPT) }));
}

/** Whoever was watching a job that is queued again goes on to watch the new one. */
function succeed(earlier: RunId, run: RunRecord) {
  addRun(run);
  if (useOpenedRun.getState().id === earlier) openRun(run.id);
}
