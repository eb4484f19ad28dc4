import { expect, test } from "vitest";
import { arrange, isWorthReading, latestSteps } from "./conversation";

const turn = (id, status, more = {}) => ({ id, status, created_at: id, started_at: id, hold: null, ...more });

function arranged(...runs) {
  const { turns, queue, current } = arrange(runs);
  return [turns.map(({ id }) => id), queue.map(({ id }) => id), current?.id];
}

test("a message queues only behind a turn that is unfinished or undecided", () => {
  expect(arranged(turn(2, "queued"), turn(1, "done"), turn(3, "queued"))).toEqual([[1, 2], [3], 2]);
  expect(arranged(turn(1, "review", { hold: {} }), turn(2, "queued"))).toEqual([[1], [2], 1]);
});

test("a stopped turn stays, a withdrawn message goes, and news replaces what was read", () => {
  const withdrawn = turn(2, "cancelled", { started_at: null });
  expect(arranged(turn(1, "running"), withdrawn, turn(1, "cancelled"))).toEqual([[1], [], undefined]);
});

test("a step from before a gap is counted, not shown", () => {
  const near = new Map([3, 8, 9].map((index) => [index, { index }]));
  expect(latestSteps({ total: 10, near })).toEqual({ steps: [{ index: 8 }, { index: 9 }], earlier: 8 });
});

test.each([
  [{ type: "status_row", status: "preparing", at: 6 }, false],
  [{ type: "status_row", status: null, at: 4 }, false],
  [{ type: "status_row", status: null, at: 6 }, true],
  [{ type: "error_row", error: { message: "Final" } }, false],
  [{ type: "error_row", error: { message: "Passing" } }, true],
  [{ type: "assistant_message" }, true],
])("%j is worth reading: %s", (step, isWorth) => {
  expect(isWorthReading(step, { started_at: 5, error: { message: "Final" } })).toBe(isWorth);
});
