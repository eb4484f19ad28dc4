import { expect, test } from "vitest";
import { cssText } from "./css";

test.each([
  [1.5, "rem", "1.5rem"],
  [0, "", "0"],
  [true, "", "1"],
  [false, "", "0"],
  ["#d9480f", "", "#d9480f"],
  ["", "", " "],
])("%j with the unit %j is written as %j", (value, unit, text) => {
  expect(cssText(value, unit)).toBe(text);
});
