import { expect, test } from "vitest";
import { ago, elapsed, fileSize, listed, splitCode } from "./words";

test("lists, times and sizes read well", () => {
  expect([["a"], ["a", "b"], [..."abcdef"]].map(listed)).toEqual(["a", "a and b", "a, b, c and 3 more"]);
  expect([-5, 14_900, 605_000].map(elapsed)).toEqual(["0:00", "0:14", "10:05"]);
  expect([-9, 120_000, 3_600_000, 2e8].map((age) => ago(0, age))).toEqual([
    "Just now",
    "2 min ago",
    "1 hour ago",
    "2 days ago",
  ]);
  expect([0, 1536, 30 * 2 ** 20, 2 ** 30].map(fileSize)).toEqual(["0 KB", "1.5 KB", "30 MB", "1 GB"]);
});

test("only paired backticks make a command", () => {
  const parts = splitCode("Run `codex login`, not ` this");
  expect(parts.filter((part) => part.isCode).map((part) => part.text)).toEqual(["codex login"]);
  expect(parts.map((part) => part.text).join("")).toBe("Run codex login, not ` this");
});
