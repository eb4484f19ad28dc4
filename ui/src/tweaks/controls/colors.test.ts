import { expect, test } from "vitest";
import { parseColor, spelledAsSaved } from "./colors";

test.each([
  [" D9480F ", "#d9480f"],
  ["#f00", "#ff0000"],
  ["#ff000080", "#ff000080"],
  ["rgb(0 0 255)", "#0000ff"],
  ["tomato", "#ff6347"],
  ["#12", null],
  ["", null],
])("typing %j gives %j", (text, hex) => {
  expect(parseColor(text)).toBe(hex);
});

test("the saved colour keeps its spelling", () => {
  expect([spelledAsSaved("#ffffff", "#FFF"), spelledAsSaved("#fffffe", "#FFF")]).toEqual(["#FFF", "#fffffe"]);
});
