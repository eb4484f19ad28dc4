// What a project's runs add up to for the person.

import type { FileDiff, Hold, RunId, RunRecord, Status } from "../backend/types";
import { count, DAY, listed } from "../design/words";

export type Overview = {
  /** The run that is furthest along, and how many are queued behind it. */
  active: RunRecord | undefined;
  queued: number;
  /** Oldest first. */
  undecided: RunRecord[];
  /** Newest first. */
  failures: RunRecord[];
};

const STAGES: Partial<Record<Status, string>> = {
  queued: "Queued",
  preparing: "Preparing",
  running: "Working",
  validating: "Checking",
  applying: "Applying",
};

export function overview(runs: RunRecord[], dismissed: RunId[], now: number): Overview {
  const oldestFirst = runs.toSorted((a, b) => a.created_at - b.created_at);
  const unfinished = oldestFirst.filter((run) => run.status in STAGES);
  const active = unfinished.find((run) => run.status !== "queued") ?? unfinished[0];
  // Whoever has asked for another job since, or has been away for a day, has moved on from a failure.
  const newsSince = Math.max(now - DAY, oldestFirst.at(-1)?.created_at ?? 0);
  return {
    active,
    queued: unfinished.filter((run) => run !== active && run.status === "queued").length,
    undecided: oldestFirst.filter((run) => run.status === "conflict" || run.status === "review"),
    failures: oldestFirst
      .filter(
        (run) =>
          run.status === "failed" && (run.finished_at ?? now) >= newsSince && !dismissed.includes(run.id),
      )
      .reverse(),
  };
}

export function stageOf(run: RunRecord): string {
  return run.cancelling ? "Cancelling" : (STAGES[run.status] ?? "");
}

/** The agent's last activity is stale once it has finished. */
export function activityOf(run: RunRecord): string | null {
  return run.status === "running" && !run.cancelling ? run.progress.activity : null;
}

export function outcomeOf({ added_knobs, changes }: RunRecord): string {
  if (added_knobs.length > 0) return `Added ${count(added_knobs.length, "knob")}`;
  return `Changed ${changes.length > 2 ? count(changes.length, "file") : listed(changes.map(({ path }) => path))}`;
}

/** Puts the files that a decision is about where the person sees them without scrolling. */
export function atIssueFirst(files: FileDiff[], hold: Hold): FileDiff[] {
  const isAtIssue = ({ path }: FileDiff) =>
    hold.type === "conflict"
      ? hold.paths.includes(path)
      : hold.reasons.some((reason) => reason.includes(path));
  return files.toSorted((a, b) => Number(isAtIssue(b)) - Number(isAtIssue(a)));
}

/** A redo also makes a run `applied`, and so does news of an old run; neither is a fresh result. */
export function hasJustApplied(
  run: RunRecord,
  before: RunRecord | undefined,
  watchingSince: number,
): boolean {
  if (run.status !== "applied") return false;
  if (!before) return run.created_at >= watchingSince;
  return before.status !== "applied" && before.status !== "undone";
}
