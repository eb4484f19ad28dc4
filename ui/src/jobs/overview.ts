// What a project's runs add up to for the person.

import type { FileDiff, Hold, RunId, RunRecord, Status, Usage } from "../backend/types";
import { count, DAY, listed, RUNNER_LABELS } from "../design/words";

export type Overview = {
  /** The run that is furthest along, and how many are queued behind it. */
  active: RunRecord | undefined;
  queued: number;
  /** Oldest first. */
  undecided: RunRecord[];
  /** Newest first. */
  failures: RunRecord[];
};

const STAGES: Record<Status, string> = {
  queued: "Queued",
  preparing: "Preparing",
  running: "Working",
  validating: "Checking",
  done: "Done",
  waiting: "Waiting for chat…",
  conflict: "Conflict",
  review: "Needs review",
  applying: "Applying",
  applied: "Applied",
  undone: "Undone",
  failed: "Failed",
  cancelled: "Cancelled",
};

const ACTIVE: Status[] = ["queued", "preparing", "running", "validating", "waiting", "applying"];

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

export function overview(runs: RunRecord[], dismissed: RunId[], now: number): Overview {
  const oldestFirst = runs.toSorted((a, b) => a.created_at - b.created_at);
  const unfinished = oldestFirst.filter(isActive);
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
      // One variant that fails is no failure of the request.
      .filter((run) => !runs.some((other) => other.status !== "failed" && areRivals(run, other)))
      .reverse(),
  };
}

export function areRivals(one: RunRecord, other: RunRecord): boolean {
  return Boolean(one.spec.variant) && one.spec.variant?.set === other.spec.variant?.set;
}

export function isAboutKnobs({ kind }: RunRecord): boolean {
  return kind === "tweak" || kind === "bake";
}

export function isActive(run: RunRecord): boolean {
  return ACTIVE.includes(run.status);
}

export function stageOf(run: RunRecord): string {
  return run.cancelling ? "Cancelling" : STAGES[run.status];
}

/** The agent's last activity is stale once it has finished. */
export function activityOf(run: RunRecord): string | null {
  return run.status === "running" && !run.cancelling ? run.progress.activity : null;
}

export function outcomeOf({ kind, added_knobs, changes }: RunRecord): string {
  if (kind === "bake") return "Baked the knobs";
  if (added_knobs.length > 0) return `Added ${count(added_knobs.length, "knob")}`;
  return `Changed ${changes.length > 2 ? count(changes.length, "file") : listed(changes.map(({ path }) => path))}`;
}

/** What to say in the chat to get what this job was asked for. */
export function requestOf({ kind, spec: { request, page, guidance } }: RunRecord): string {
  const where = page ?? "this page";
  const standing =
    kind === "bake"
      ? `Bake the knobs of ${where}: keep the look that is saved, and remove the knobs and their code.`
      : `Add a few new knobs to ${where} that change the design’s feel.`;
  return [request ?? standing, guidance].filter(Boolean).join("\n\n");
}

/** The few words that follow a run's status in a list. */
export function gistOf(run: RunRecord): string | null {
  if (run.status === "applied") return outcomeOf(run);
  if (run.hold) return run.hold.type === "conflict" ? listed(run.hold.paths) : run.hold.reasons.join(" ");
  return run.error?.message ?? activityOf(run);
}

export function runnerOf({ runner, model }: RunRecord): string {
  return [runner && RUNNER_LABELS[runner], model].filter(Boolean).join(" · ");
}

/** Such as "12K in · 840 out · $0.04", without what the runner did not report. */
export function usageOf({ input_tokens, output_tokens, cost_usd }: Usage): string {
  const parts = [
    input_tokens && `${COMPACT.format(input_tokens)} in`,
    output_tokens && `${COMPACT.format(output_tokens)} out`,
    cost_usd && (cost_usd < 0.01 ? "under $0.01" : `$${cost_usd.toFixed(2)}`),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** Puts the files that a decision is about where the person sees them without scrolling. */
export function atIssueFirst(files: FileDiff[], hold: Hold | null): FileDiff[] {
  if (!hold) return files;
  // A reason must hold the whole name: "dist/index.html" is not about "index.html".
  const isAtIssue = ({ path }: FileDiff) =>
    hold.type === "conflict"
      ? hold.paths.includes(path)
      : hold.reasons.some((reason) => ` ${reason.replace(/, |\.$/g, " ")} `.includes(` ${path} `));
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
