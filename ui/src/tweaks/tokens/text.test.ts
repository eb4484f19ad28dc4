import { expect, test } from "vitest";
import { tokenText } from "./text";

test.each([
  ["oklch(0.7 0.35 150)", null, "#000000", "oklch(0.7 0.35 150)"],
  ["oklch(0.7 0.35 150)", null, "#d9480f", "#d9480f"],
  ["13, 110, 253", "rgba", "#d9480f", "217, 72, 15"],
  ["0 0 0 / 50%", "rgb", "#d9480f80", "217 72 15 / 0.5"],
  ["222 47% 11%", "hsl", "#d9480f", "16.93 87.07% 45.49%"],
  ["222 47% 11%", "hsl", "#ff0080", "329.88 100% 50%"],
  ["222 47% 11%", "hsl", "#ffffff", "0 0% 100%"],
  ["49% 0.3 275", "oklch", "#d9480f", "from #d9480f l c h"],
  ["0", null, 12, "12px"],
])("%s, inside %s and turned to %s, is previewed as %s", (text, channels_of, value, expected) => {
  const knob = { value: "#000000", css: { unit: "px" }, token: { text, channels_of } };
  expect(tokenText(knob, value)).toBe(expected);
});
