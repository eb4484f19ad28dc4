// What of a chat's runs and steps a person reads as a conversation.

import type { RunRecord, Step } from "../backend/types";
import { isActive } from "../jobs/overview";
import type { Steps } from "../transcript/steps";

export type Conversation = {
  /** Oldest first. */
  turns: RunRecord[];
  /** The messages that wait behind an unfinished turn. */
  queue: RunRecord[];
  /** That turn. */
  current: RunRecord | undefined;
};

/** Of two records of one run, the later counts. A message that was withdrawn before it began is left out. */
export function arrange(runs: RunRecord[]): Conversation {
  const all = [...new Map(runs.map((run) => [run.id, run])).values()]
    .filter((run) => run.status !== "cancelled" || run.started_at !== null)
    .sort((a, b) => a.created_at - b.created_at);
  const current = all.find((run) => isActive(run) || run.hold !== null);
  const isBehind = (run: RunRecord) => run.status === "queued" && run !== current;
  return { turns: all.filter((run) => !isBehind(run)), queue: all.filter(isBehind), current };
}

/** The unbroken stretch of steps that ends a turn, and how many come before it. */
export function latestSteps({ total, near }: Steps): { steps: Step[]; earlier: number } {
  const steps: Step[] = [];
  for (let step = near.get((total ?? 0) - 1); step; step = near.get(step.index - 1)) steps.unshift(step);
  return { steps, earlier: (total ?? 0) - steps.length };
}

/** A turn's stages, its time in the queue and its final error are told under it, not among its steps. */
export function isWorthReading(step: Step, { started_at, error }: RunRecord): boolean {
  if (step.type === "status_row") return step.status === null && started_at !== null && step.at >= started_at;
  return step.type !== "error_row" || step.error.message !== error?.message;
}
