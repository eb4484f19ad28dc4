import { expect, test } from "vitest";
import { diffRows } from "./rows";

const KINDS = { " ": "same", "-": "removed", "+": "added" };
const hunk = (lines) => ({
  old_start: 10,
  new_start: 20,
  lines: lines.map((line) => ({ kind: KINDS[line[0]], text: line.slice(1) })),
});

function read(...lines) {
  const [, ...rows] = diffRows([{ note: null, hunks: [hunk(lines)] }]);
  return rows.map(
    ({ number, before, marked, after }) => `${number} ${before}${marked && `[${marked}]`}${after}`,
  );
}

test("an edited line has its change marked, and the shared indent is dropped", () => {
  expect(read("   a {", "-    --air: 1.2;", "+    --air: 1.25;", "   }")).toEqual([
    "20 a {",
    "11   --air: [1.2];",
    "21   --air: [1.25];",
    "22 }",
  ]);
});

test("lines with no clear counterpart are not marked", () => {
  expect(read("-a 1", "+a 2", "+a 3")).toEqual(["10 a 1", "20 a 2", "21 a 3"]);
  expect(read("-one", "+two")).toEqual(["10 one", "20 two"]);
});

test("a minified line is cut down to the change", () => {
  const filler = "a{b:c}".repeat(5000);
  const [, added] = read(`-${filler}x:1;${filler}`, `+${filler}x:2;${filler}`);
  expect(added).toMatch(/^20 ….{118}x:\[2\];.{119}…$/);
});

test("files bring their notes, and hunks are set apart", () => {
  const rows = diffRows([
    { note: "Binary file", hunks: [] },
    { note: null, hunks: [hunk(["+a"]), hunk(["+b"])] },
  ]);
  expect(rows.map((row) => row.type)).toEqual(["file", "note", "file", "line", "gap", "line"]);
});
