import { expect, test } from "vitest";
import { followSteps, KEPT } from "./steps";

/** Answers as the store does. A step's text names the revision that last changed it. */
function longRun(total) {
  const run = {
    revisions: Array(total).fill(1),
    revision: 1,
    stepsRead: 0,
    isDown: false,
    change(...indexes) {
      run.revision++;
      for (const index of indexes) run.revisions[index] = run.revision;
    },
    async read({ from, limit, changed_after }) {
      if (run.isDown) throw new Error("Down");
      const steps = [];
      for (let index = from; index < run.revisions.length && steps.length < limit; index++)
        if (run.revisions[index] > changed_after) steps.push({ index, text: run.revisions[index] });
      run.stepsRead += steps.length;
      return { steps, total: run.revisions.length, revision: run.revision };
    },
  };
  const follower = followSteps(run.read);
  const texts = (...indexes) => indexes.map((index) => follower.store.getState().near.get(index)?.text);
  return { run, follower, texts };
}

test("a long run opens at its end, having read a few steps", async () => {
  const { run, follower, texts } = longRun(100_000);
  await follower.refresh();
  expect(texts(0, 99_990, 99_999)).toEqual([undefined, 1, 1]);
  expect(run.stepsRead).toBeLessThan(100);
});

test("scrolling through it all holds only what is near the view", async () => {
  const { follower, texts } = longRun(20_000);
  await follower.refresh();
  for (let first = 19_980; first >= 0; first -= 20) {
    await follower.show(first, first + 19);
    expect(texts(first, first + 19)).toEqual([1, 1]);
    expect(follower.store.getState().near.size).toBeLessThanOrEqual(2 * KEPT + 20);
  }
});

test("a live run is followed by its changes alone, from before its first step", async () => {
  const { run, follower, texts } = longRun(0);
  await follower.refresh();
  run.change(0, 1, 2);
  await follower.refresh();
  run.change(1, 3);
  await follower.refresh();
  expect(texts(0, 1, 2, 3)).toEqual([2, 3, 2, 3]);
  expect(run.stepsRead).toBe(5);
});

test("a flood of changes leaves no stale step", async () => {
  const { run, follower, texts } = longRun(1000);
  await follower.refresh();
  await follower.show(850, 860);
  run.change(...Array(5000).keys());
  await follower.refresh();
  await follower.show(950, 960);
  expect(texts(855, 955)).toEqual([2, 2]);
  expect(follower.store.getState().total).toBe(5000);
});

test("news that arrives during a request is not lost", async () => {
  const { run, follower, texts } = longRun(3);
  const opening = follower.refresh();
  run.change(2);
  follower.refresh();
  await opening;
  expect(texts(1, 2)).toEqual([1, 2]);
});

test("an error keeps what was read, and the next request catches up", async () => {
  const { run, follower, texts } = longRun(3);
  await follower.refresh();
  run.change(2);
  run.isDown = true;
  await follower.refresh();
  expect([follower.store.getState().error?.message, texts(2)]).toEqual(["Down", [1]]);
  run.isDown = false;
  await follower.show(0, 2);
  expect([follower.store.getState().error, texts(2)]).toEqual([null, [2]]);
});
