import { expect, test } from "vitest";
import { byGroup } from "./groups";

test("a group gathers its knobs, below those without one", () => {
  const [a, b, c, d] = [{ group: "Type" }, { group: "Colour" }, { group: null }, { group: "Type" }];
  expect(byGroup([a, b, c, d])).toEqual([
    ["", [c]],
    ["Type", [a, d]],
    ["Colour", [b]],
  ]);
  expect(byGroup([a])).toEqual([["Type", [a]]]);
});
