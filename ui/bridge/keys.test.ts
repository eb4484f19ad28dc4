import { expect, test } from "vitest";
import { shortcutFor } from "./keys";

test.each([
  [{ key: "z", ctrlKey: true }, "undo", null],
  [{ key: "Z", metaKey: true, shiftKey: true }, "redo", null],
  [{ key: "Z", ctrlKey: true }, "undo", null],
  [{ key: "s", metaKey: true }, "save", "save"],
  [{ key: "l", ctrlKey: true }, "chat", "chat"],
  [{ key: "z" }, null, null],
  [{ key: "z", ctrlKey: true, altKey: true }, null, null],
  [{ key: "z", ctrlKey: true, repeat: true }, null, null],
])("%j means %s, and while typing %s", (keys, usually, whileTyping) => {
  expect([shortcutFor(keys, false), shortcutFor(keys, true)]).toEqual([usually, whileTyping]);
});
