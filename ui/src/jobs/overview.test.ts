import { expect, test } from "vitest";
import { DAY } from "../design/words";
import { atIssueFirst, hasJustApplied, outcomeOf, overview } from "./overview";

const run = (status, created_at, finished_at = null) => ({
  id: `${status}-${created_at}`,
  status,
  created_at,
  finished_at,
});

test("the run that has started is shown, with the queue behind it", () => {
  const [review, conflict, running] = [run("review", 1), run("conflict", 2), run("running", 4)];
  const runs = [run("queued", 5), running, run("queued", 3), conflict, review, run("applied", 0)];
  expect(overview(runs, [], 9)).toEqual({
    active: running,
    queued: 2,
    undecided: [review, conflict],
    failures: [],
  });
});

test("a failure stays until it is dismissed, followed by another request or a day old", () => {
  const failed = run("failed", 1, 5);
  expect(overview([failed, run("running", 2)], [], 9).failures).toEqual([failed]);
  expect(overview([failed], [failed.id], 9).failures).toEqual([]);
  expect(overview([failed, run("queued", 6)], [], 9).failures).toEqual([]);
  expect(overview([failed], [], DAY + 9).failures).toEqual([]);
});

test.each([
  ["a run that was seen working", run("applied", 1), run("running", 1), true],
  ["a resolved conflict", run("applied", 1), run("conflict", 1), true],
  ["a run too quick to be seen working", run("applied", 6), undefined, true],
  ["an old run", run("applied", 1), undefined, false],
  ["a redo", run("applied", 6), run("undone", 6), false],
  ["the same news twice", run("applied", 6), run("applied", 6), false],
])("whether %s is announced", (_, now, before, announced) => {
  expect(hasJustApplied(now, before, 5)).toBe(announced);
});

test("a result is told by its knobs, or else by its files", () => {
  const changes = [{ path: "a.css" }, { path: "b.html" }];
  expect(outcomeOf({ added_knobs: ["air"], changes })).toBe("Added 1 knob");
  expect(outcomeOf({ added_knobs: [], changes })).toBe("Changed a.css and b.html");
});

test("a decision's diff starts with the files that it is about", () => {
  const [a, b, c] = [{ path: "a.css" }, { path: "b.css" }, { path: "package.json" }];
  expect(atIssueFirst([a, b, c], { type: "conflict", paths: ["b.css"] })).toEqual([b, a, c]);
  expect(atIssueFirst([a, b, c], { type: "review", reasons: ["It changes package.json."] })).toEqual([
    c,
    a,
    b,
  ]);
});
