import { create } from "zustand";
import { backend } from "../backend/commands";
import { asApiError } from "../backend/errors";
import type { ApiError, Entry, EntryId, Reversal } from "../backend/types";
import { showError, showToast } from "../toast/store";

export type Direction = "undo" | "redo";
export type Refusal = { direction: Direction; id: EntryId | null; error: ApiError };

type HistoryState = {
  /** Rises whenever the history changes. */
  revision: number;
  /** The entry whose changes the panel shows. */
  expanded: EntryId | null;
  /** The entry that the canvas shows the page without and with. */
  compared: Entry | null;
  /** An undo or redo that would overwrite later edits, and waits for the person's word. */
  refusal: Refusal | null;
};

export const useHistory = create<HistoryState>(() => ({
  revision: 0,
  expanded: null,
  compared: null,
  refusal: null,
}));

export const VERBS = { undo: "Undo", redo: "Redo" };

export function historyChanged() {
  // "The newest" may now be another entry than the one that the person was warned about.
  useHistory.setState(({ revision, refusal }) => ({
    revision: revision + 1,
    refusal: refusal?.id ? refusal : null,
  }));
}

export function expandEntry(id: EntryId | null) {
  useHistory.setState({ expanded: id });
}

export function compareEntry(entry: Entry) {
  useHistory.setState({ compared: entry });
}

export function closeBeforeAfter() {
  useHistory.setState({ compared: null });
}

/** Undoes or redoes one entry; with no id, the newest. */
export async function reverse(direction: Direction, id: EntryId | null, force = false) {
  dismissRefusal();
  try {
    announce(direction, await backend[direction](id, force));
  } catch (thrown) {
    const error = asApiError(thrown);
    if (error.code === "conflict" && !force) useHistory.setState({ refusal: { direction, id, error } });
    else if (error.code === "not_found" && id === null)
      showToast({ kind: "note", text: `Nothing to ${direction}` });
    else showError(error);
  }
}

export function dismissRefusal() {
  useHistory.setState({ refusal: null });
}

/** A toast's button for one entry. */
export function reverseAction(direction: Direction, id: EntryId) {
  return { label: VERBS[direction], run: () => reverse(direction, id) };
}

function announce(direction: Direction, { entry, changes, forced }: Reversal) {
  if (changes.length === 0)
    return showToast({ kind: "note", text: "Nothing changed: the files were already that way" });
  // After force, the way back is the entry that holds what was overwritten.
  const back = forced
    ? { ...reverseAction("undo", forced), label: "Restore my edits" }
    : reverseAction(direction === "undo" ? "redo" : "undo", entry.id);
  if (direction === "undo" && entry.kind === "forced")
    showToast({ kind: "done", text: "Your edits are back" });
  else if (direction === "undo")
    showToast({ kind: "undone", text: `Undid “${entry.title}”`, actions: [back] });
  else showToast({ kind: "done", text: `Redid “${entry.title}”`, actions: [back] });
}
