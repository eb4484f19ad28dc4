// Which runs are compared with each other, and how they stand together.

import type { RunRecord, Steer } from "../backend/types";
import { areRivals, isActive } from "../jobs/overview";

export const DIRECTIONS: Record<Steer, string> = {
  Refined: "Space, proportion and type",
  Bold: "Scale, contrast and colour",
  Warm: "Light, softness and texture",
  Unexpected: "Another era or medium",
};

/** The variants of `run`'s request in their usual order, or `run` alone. A retry takes its direction's place. */
export function optionsOf(run: RunRecord, runs: Iterable<RunRecord>): RunRecord[] {
  if (!run.spec.variant) return [run];
  const members = [...runs].filter((other) => areRivals(run, other));
  members.sort((a, b) => a.created_at - b.created_at);
  const latest = new Map<string | undefined, RunRecord>(
    members.map((member) => [member.spec.variant?.direction, member]),
  );
  return Object.keys(DIRECTIONS).flatMap((direction) => latest.get(direction) ?? []);
}

export function isUndecided(run: RunRecord): boolean {
  return run.hold !== null || (isActive(run) && !run.cancelling);
}

/** Whether there is anything left to wait for, to choose or to retry. */
export function isOpen(options: RunRecord[]): boolean {
  const isKept = options.some(({ status }) => status === "applied" || status === "undone");
  return options.some(isUndecided) || (!isKept && options.some(({ status }) => status === "failed"));
}

/** What was asked for, without the direction. */
export function subjectOf({ title, spec: { variant } }: RunRecord): string {
  return variant ? title.replace(new RegExp(` · ${variant.direction}$`), "") : title;
}

/** Such as "2 ready · 1 at work". */
export function tallyOf(options: RunRecord[]): string {
  const tallies = {
    ready: options.filter((run) => run.status === "review"),
    "in conflict": options.filter((run) => run.status === "conflict"),
    "at work": options.filter(isActive),
    failed: options.filter((run) => run.status === "failed"),
  };
  return Object.entries(tallies)
    .flatMap(([state, { length }]) => (length > 0 ? `${length} ${state}` : []))
    .join(" · ");
}
