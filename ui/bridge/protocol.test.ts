import { expect, test } from "vitest";
import { isFromPage, isToPage } from "./protocol";

const css = { property: "--air", file: "a.css", selector: ":root", conditions: [], unit: "" };

test.each([
  [{ type: "arrived", address: "/", move: "push" }, true],
  [{ type: "moved", address: "@elsewhere", move: "push" }, false],
  [{ type: "errors", errors: [{ message: "x".repeat(2001), place: "", times: 1 }] }, false],
  [{ type: "arrived" }, false],
  [{ type: "declared", json: "{}" }, true],
  [{ type: "declared", json: {} }, false],
  [{ type: "leaving", address: "/", wasUsed: true, offsets: [{ selector: "", left: 0, top: 40 }] }, true],
  [
    { type: "leaving", address: "/", wasUsed: true, offsets: [{ selector: "", left: 0, top: Number.NaN }] },
    false,
  ],
  [{ type: "shortcut", shortcut: "undo" }, true],
  [{ type: "shortcut", shortcut: "gc" }, false],
  [{ type: "report" }, false],
  [null, false],
])("from a page, %j is accepted: %s", (message, accepted) => {
  expect(isFromPage(message)).toBe(accepted);
});

test("an enormous declaration is dropped", () => {
  expect(isFromPage({ type: "declared", json: " ".repeat(3_000_000) })).toBe(false);
});

test.each([
  [{ type: "set", settings: [{ name: "air", value: 1, css }] }, true],
  [{ type: "set", settings: [{ name: "air", value: {}, css: null }] }, false],
  [{ type: "set", settings: [{ name: "air", value: 1, css: { ...css, conditions: "" } }] }, false],
  [{ type: "swap", stylesheets: [1] }, false],
  [{ type: "reload" }, false],
  ["report", false],
])("to a page, %j is accepted: %s", (message, accepted) => {
  expect(isToPage(message)).toBe(accepted);
});
