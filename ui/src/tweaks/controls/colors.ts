import { colord, extend } from "colord";
import names from "colord/plugins/names";

extend([names]);

/** Hex with or without its `#`, a name or any colour function, as hex. `null` if it is no colour. */
export function parseColor(text: string, isOpaque = false): string | null {
  const trimmed = text.trim();
  const color = [colord(trimmed), colord(`#${trimmed}`)].find((it) => it.isValid()) ?? painted(trimmed);
  return (isOpaque ? color?.alpha(1) : color)?.toHex() ?? null;
}

/** The browser knows the newer functions, such as `oklch()`. */
function painted(text: string) {
  if (!/^(ok|l|hwb|color)\w*\(/i.test(text) || !CSS.supports("color", text)) return;
  const canvas = document.createElement("canvas").getContext("2d");
  if (!canvas) return;
  canvas.fillStyle = text;
  canvas.fillRect(0, 0, 1, 1);
  const [r = 0, g = 0, b = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return colord({ r, g, b, a: alpha / 255 });
}

/** Going back to the saved colour is no change, however the source spells it. */
export function spelledAsSaved(color: string, saved: string): string {
  return colord(color).isEqual(saved) ? saved : color;
}

export function hasAlpha(hex: string): boolean {
  return /^#(.{4}|.{8})$/.test(hex);
}
