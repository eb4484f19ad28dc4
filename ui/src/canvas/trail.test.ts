import { expect, test } from "vitest";
import { extended, NO_TRAIL } from "./trail";

test.each([
  ["push a, push b, push b", "a [b]"],
  ["replace a, push b, replace c", "a [c]"],
  ["push a, push b, push c, traverse a", "[a] b c"],
  ["push a, push b, push c, traverse b, reload b", "a [b] c"],
  ["push a, push b, push c, traverse a, push d", "a [d]"],
  ["push a, push b, push a, push c, traverse a", "a b [a] c"],
  ["push a, traverse b", "a [b]"],
])("%s leaves %s", (moves, expected) => {
  const { stops, place } = moves
    .split(", ")
    .map((step) => step.split(" "))
    .reduce((trail, [move, address]) => extended(trail, { address, document: null }, move), NO_TRAIL);
  expect(stops.map(({ address }, at) => (at === place ? `[${address}]` : address)).join(" ")).toBe(expected);
});
