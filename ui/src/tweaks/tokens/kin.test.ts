import { expect, test } from "vitest";
import { inStep, isLeftBehind, twinsOf } from "./kin";

const token = (property, value, more = {}) => ({
  type: "color",
  value,
  css: { property },
  token: { where: null, text: value, channels_of: null, ...more },
});

test("twins share a name, a theme and a colour", () => {
  const all = [
    token("--primary", "#0d6efd"),
    token("--primary-rgb", "#0d6efd"),
    token("--primary-hsl", "#0d6dfd"),
    token("--primary-rgb", "#0d6efd", { where: "dark" }),
    token("--primary-oklch", "#ff0000"),
    token("--blue", "#0d6efd"),
  ];
  expect(twinsOf(all[0], all)).toEqual([all[1], all[2]]);
  expect(twinsOf(all[1], all)).toEqual([all[0], all[2]]);
});

test("a twin keeps its own alpha, and goes back to its own value", () => {
  const [turned, twin] = [token("--a", "#0d6efd"), token("--a-hsl", "#0d6dfd", { channels_of: "hsl" })];
  expect(inStep(twin, turned, "#ff000080")).toBe("#ff0000");
  expect(inStep(twin, turned, "#0d6efd")).toBe("#0d6dfd");
});

test.each([
  ["#ff0000", "rgba(13, 110, 253, 0.25)", true],
  ["#ff0000", "rgb(10, 88, 202)", true],
  ["#ff0000", "rgba(13, 110, 253, 0)", false],
  ["#ff0000", "rgb(33, 37, 41)", false],
  ["#0a58ca", "rgb(10, 88, 202)", false],
  ["#0a58ca", "rgb(13, 110, 253)", true],
  ["#0d6efd80", "rgba(13, 110, 253, 0.5)", false],
])("with blue turned to %s, %s is left behind: %s", (turned, paint, expected) => {
  expect(isLeftBehind("#0d6efd", turned, [paint])).toBe(expected);
});
