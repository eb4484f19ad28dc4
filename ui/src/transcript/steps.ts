// The part of a run's steps that is near the view. However long the run, little else is held.

import { createStore } from "zustand";
import { asApiError } from "../backend/errors";
import type { ApiError, Step, StepPage, StepQuery } from "../backend/types";

/** Reading starts when a step this near the view is missing, and takes in twice that distance. */
const AHEAD = 30;
/** Steps further than this from the view are forgotten. */
export const KEPT = 200;
/** With this many changes at once, reading the view again costs less than reading them all. */
const MOST_CHANGES = 100;

export type Steps = {
  /** `null` until the run has been read. */
  total: number | null;
  near: ReadonlyMap<number, Step>;
  error: ApiError | null;
};

export type StepFollower = ReturnType<typeof followSteps>;

/** It makes one request at a time, so an older answer never replaces a newer one. */
export function followSteps(read: (query: StepQuery) => Promise<StepPage>) {
  const store = createStore<Steps>(() => ({ total: null, near: new Map(), error: null }));
  let view = { first: 0, last: 0 };
  /** Every step that is held is at least as new as this. */
  let revision: number | null = null;
  let isBehind = false;
  let isWorking = false;

  async function work() {
    if (isWorking) return;
    isWorking = true;
    try {
      // A busy run is always behind, so each round also serves the view.
      do {
        if (isBehind) await catchUp();
        if (missing(AHEAD).length > 0) await fillView();
      } while (isBehind || missing(AHEAD).length > 0);
    } catch (thrown) {
      isBehind = true;
      store.setState({ error: asApiError(thrown) });
    }
    isWorking = false;
  }

  async function catchUp() {
    isBehind = false;
    if (revision === null) return start();
    const changes = await read({ from: 0, limit: MOST_CHANGES, changed_after: revision });
    if (changes.steps.length < MOST_CHANGES) keep(changes);
    else keep(await readRange(Math.max(0, view.first - AHEAD), view.last + AHEAD), new Map());
    revision = changes.revision;
  }

  /** A transcript opens at its end, which the first answer locates. */
  async function start() {
    const head = await readRange(0, AHEAD);
    view = { first: head.total, last: head.total };
    const isWhole = head.steps.length === head.total;
    keep(isWhole ? head : await readRange(Math.max(0, head.total - 2 * AHEAD), head.total));
    revision = head.revision;
  }

  async function fillView() {
    const wanted = missing(2 * AHEAD);
    keep(await readRange(Math.min(...wanted), Math.max(...wanted)));
  }

  function readRange(first: number, last: number) {
    return read({ from: first, limit: last - first + 1, changed_after: 0 });
  }

  function missing(distance: number): number[] {
    const { total, near } = store.getState();
    const [from, to] = [Math.max(0, view.first - distance), Math.min(total ?? 0, view.last + distance + 1)];
    return Array.from({ length: to - from }, (_, offset) => from + offset).filter(
      (index) => !near.has(index),
    );
  }

  function keep({ steps, total }: StepPage, older = store.getState().near) {
    const all = [...older.values(), ...steps];
    const kept = all.filter(({ index }) => index >= view.first - KEPT && index <= view.last + KEPT);
    store.setState({ total, near: new Map(kept.map((step) => [step.index, step])), error: null });
  }

  return {
    store,
    /** Says that the run has changed. The first call opens it. */
    refresh() {
      isBehind = true;
      return work();
    },
    /** Says which steps are in view. */
    show(first: number, last: number) {
      view = { first, last };
      return work();
    },
  };
}
