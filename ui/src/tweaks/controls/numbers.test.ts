import { expect, test } from "vitest";
import { allowedNumbers, formatNumber, nudge, parseNumber, snap } from "./numbers";

const air = { min: -1, max: 2, step: 0.05, unit: "×" };
const columns = { min: 1, max: 12, step: 1, unit: null };
const width = { min: 0, max: 2000, step: 300, unit: "px" };

test.each([
  [0.31, air, 0.3],
  [-0.001, air, 0],
  [9, air, 2],
  [1850, width, 1800],
  [1990, width, 2000],
])("a drag to %d snaps", (value, range, snapped) => {
  expect(snap(value, range)).toBe(snapped);
});

test.each([
  [0.1, 1, {}, air, 0.15],
  [1, -1, { shiftKey: true }, air, 0.5],
  [1, 1, { altKey: true }, air, 1.005],
  [1.9, 1, { shiftKey: true }, air, 2],
  [3, 1, { altKey: true }, columns, 4],
])("an arrow from %d by %d with %j", (value, direction, modifiers, range, next) => {
  expect(nudge(value, direction, modifiers, range)).toBe(next);
});

test.each([
  ["1.234", air, 1.234],
  [" 1,5×", air, 1.5],
  ["0,125", air, 0.125],
  ["−.5", air, -0.5],
  ["99", air, null],
  ["1,200px", width, 1200],
  ["2.6", columns, 3],
  ["wide", air, null],
  ["", air, null],
])("typing %j", (text, range, value) => {
  expect(parseNumber(text, range)).toBe(value);
});

test("a number shows the step's decimals, and more where it has them", () => {
  expect([formatNumber(1, air), formatNumber(1.005, air), formatNumber(10, columns)]).toEqual([
    "1.00",
    "1.005",
    "10",
  ]);
});

test("a refusal names only the ends that the page really set", () => {
  expect(allowedNumbers(air)).toBe("a number from -1 up to 2");
  expect(allowedNumbers({ ...air, foreign: { is_max_guessed: true } })).toBe("a number from -1");
});
