// Which colours belong together.

import { colord } from "colord";
import { parseColor } from "../controls/colors";
import { type TokenKnob, takesAlpha } from "./text";

/** Hues this many degrees apart are still tints of one colour. */
const HUE_SPREAD = 12;
/** Whole HSL numbers come only this near to the colour that they stand for. */
const ROUNDING = 3;
const NOTATION = /[-_](rgb|hsl|oklch|channels?)$/i;

/** The tokens that hold the same colour in another notation, as `--primary-rgb` does for `--primary`. */
export function twinsOf(knob: TokenKnob, all: TokenKnob[]): TokenKnob[] {
  const stem = ({ css }: TokenKnob) => css.property.replace(NOTATION, "");
  const isTwin = (other: TokenKnob) =>
    other !== knob &&
    other.type === "color" &&
    other.token.where === knob.token.where &&
    stem(other) === stem(knob) &&
    isSameInk(String(other.value), String(knob.value));
  return knob.type === "color" ? all.filter(isTwin) : [];
}

/** The value that keeps a twin in step with a token that is turned to `color`. */
export function inStep(twin: TokenKnob, turned: TokenKnob, color: string): string {
  if (color === turned.value) return String(twin.value);
  const alpha = takesAlpha(twin.token) ? colord(String(twin.value)).alpha() : 1;
  return colord(color).alpha(alpha).toHex();
}

export function isVivid(color: string): boolean {
  const { s, v, a } = colord(color).toHsv();
  return s > 35 && v > 45 && a > 0.5;
}

export function hasVivid(paints: string[]): boolean {
  return paints.some((paint) => isVivid(parseColor(paint) ?? "#000"));
}

export function sharesHue(first: string, second: string, spread = HUE_SPREAD): boolean {
  const apart = Math.abs(colord(first).hue() - colord(second).hue());
  return Math.min(apart, 360 - apart) <= spread;
}

/** Whether a page with these paints still shows `old`, or a tint of it, now that its token is `turned`. */
export function isLeftBehind(old: string, turned: string, paints: string[]): boolean {
  if (isSameInk(old, turned)) return false;
  // Within one hue, the new colour's tints cannot be told from the old one's.
  const countsTints = !sharesHue(old, turned, 2 * HUE_SPREAD);
  return paints.some((paint) => {
    const color = parseColor(paint);
    if (!color || colord(color).alpha() === 0) return false;
    const ink = colord(color).alpha(1).toHex();
    return isSameInk(ink, old) || (countsTints && isVivid(ink) && sharesHue(ink, old));
  });
}

/** The same but for alpha. */
function isSameInk(first: string, second: string): boolean {
  const [a, b] = [colord(first).toRgb(), colord(second).toRgb()];
  return [a.r - b.r, a.g - b.g, a.b - b.b].every((difference) => Math.abs(difference) <= ROUNDING);
}
