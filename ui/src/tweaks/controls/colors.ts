import { colord, extend } from "colord";
import names from "colord/plugins/names";

extend([names]);

/** Hex with or without its `#`, `rgb()`, `hsl()` or a name, as hex. `null` if it is no colour. */
export function parseColor(text: string): string | null {
  const trimmed = text.trim();
  return [colord(trimmed), colord(`#${trimmed}`)].find((color) => color.isValid())?.toHex() ?? null;
}

/** Going back to the saved colour is no change, however the source spells it. */
export function spelledAsSaved(color: string, saved: string): string {
  return colord(color).isEqual(saved) ? saved : color;
}

export function hasAlpha(hex: string): boolean {
  return /^#(.{4}|.{8})$/.test(hex);
}
