import { expect, test } from "vitest";
import { formatted } from "./errors";

const circle = {};
circle.itself = circle;

test.each([
  [["Each child in %s needs a %ckey", "List", "color: red", 3], "Each child in List needs a key 3"],
  [["100%s"], "100%s"],
  [[new TypeError("no"), { a: 1 }, null, undefined], 'TypeError: no {"a":1} null undefined'],
  [[circle], "[object]"],
])("logged values read as in a console: %#", (values, text) => {
  expect(formatted(values)).toBe(text);
});
