// Asking for variants, and which results the canvas compares.

import { create } from "zustand";
import { backend } from "../backend/commands";
import type { ProjectPath, RunId, RunRecord, SeenElement } from "../backend/types";
import { addRun } from "../jobs/runs";
import { dismissFailure } from "../jobs/store";
import { useProject } from "../projects/store";
import { dismissToast, showError, showToast } from "../toast/store";
import { setTweaksOpen } from "../tweaks/store";
import { isUndecided } from "./sets";

export const DIRECTIONS_TRIED = 3;

/** `id` names a held result, or any variant of a set. `revision` rises when the files under the pages change. */
export const useComparison = create(() => ({ id: null as RunId | null, revision: 0 }));

export function openComparison(id: RunId) {
  if (useProject.getState().project?.serving.type !== "ready")
    showToast({ kind: "note", text: "The comparison opens once the page is being served." });
  // The popover would lie over the last column.
  setTweaksOpen(false);
  useComparison.setState({ id });
}

export function closeComparison() {
  useComparison.setState({ id: null });
}

export function refreshComparison() {
  useComparison.setState(({ revision }) => ({ revision: revision + 1 }));
}

/** Resolves to whether the runs were queued. */
export async function tryDirections(page: ProjectPath, request: string | null, element: SeenElement | null) {
  dismissToast();
  const runs = await backend.tryDirections(page, request, element, DIRECTIONS_TRIED).catch(showError);
  if (!runs?.[0]) return false;
  runs.forEach(addRun);
  openComparison(runs[0].id);
  return true;
}

export async function discardAll(options: RunRecord[]) {
  closeComparison();
  for (const { id, status } of options) if (status === "failed") dismissFailure(id);
  await Promise.all(options.filter(isUndecided).map(({ id }) => backend.cancel(id))).then(
    () => showToast({ kind: "note", text: "Discarded. Your project is unchanged." }),
    showError,
  );
}
