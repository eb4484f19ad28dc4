import { expect, test } from "vitest";
import { isCompiledSelector, plainConditions } from "./bundled";

test.each([
  [".card[data-v-7a7a37b1]", ".card", true],
  [".card:where(.svelte-1x2y) h2.svelte-1x2y", ".card h2", true],
  ["body[data-astro-cid-sckkx6r4]", "body", true],
  ["._card_1hx3b_1", ".card", true],
  [".page_card__E0kJG", ".card", true],
  [':root[data-theme="dark"]', ':root[data-theme="dark"]', true],
  [".darker", ".dark", false],
  [":root.dark", ":root", false],
])("%s from %s: %s", (compiled, written, isFrom) => {
  expect(isCompiledSelector(compiled, written)).toBe(isFrom);
});

test("conditions are compared without layers, in one syntax", () => {
  expect(plainConditions(["(min-width: 40rem)", "@layer base"])).toBe(plainConditions(["(width >= 40rem)"]));
  expect(plainConditions(["(max-width: 40rem)"])).not.toBe(plainConditions(["(width >= 40rem)"]));
});
