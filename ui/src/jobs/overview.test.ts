import { expect, test } from "vitest";
import { DAY } from "../design/words";
import { atIssueFirst, hasJustApplied, outcomeOf, overview, requestOf, usageOf } from "./overview";

const run = (status, created_at, finished_at = null) => ({
  id: `${status}-${created_at}`,
  status,
  created_at,
  finished_at,
  spec: {},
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

test("a review is not about a file whose name is only part of the one at issue", () => {
  const [page, built, old] = [{ path: "index.html" }, { path: "out/index.html" }, { path: "z old.css" }];
  const reasons = ["It deletes z old.css.", "It edits out/index.html, which the next build will overwrite."];
  expect(atIssueFirst([page, built, old], { type: "review", reasons })).toEqual([built, old, page]);
});

test("a job with no request of its own is put into words for the chat", () => {
  const asked = (kind, request) => requestOf({ kind, spec: { request, page: "a.html", guidance: null } });
  expect(asked("tweak", "more air")).toBe("more air");
  expect(asked("tweak", null)).toMatch(/^Add a few new knobs to a.html/);
  expect(asked("bake", null)).toMatch(/^Bake the knobs of a.html/);
});

test("usage leaves out what the runner did not report", () => {
  expect(usageOf({ input_tokens: 12_345, output_tokens: 840, cost_usd: 0.0412 })).toBe(
    "12K in · 840 out · $0.04",
  );
  expect(usageOf({ input_tokens: 5, output_tokens: null, cost_usd: 0.0001 })).toBe("5 in · under $0.01");
  expect(usageOf({ input_tokens: null, output_tokens: null, cost_usd: null })).toBe("");
});

test("a variant's failure counts only where its whole set has failed", () => {
  const variant = (id, status) => ({
    id,
    status,
    created_at: 1,
    spec: { variant: { set: "s" } },
  });
  const failures = (other) => overview([variant("a", "failed"), variant("b", other)], [], 2).failures;
  expect(["review", "applied", "failed"].map((other) => failures(other).length)).toEqual([0, 0, 2]);
});
