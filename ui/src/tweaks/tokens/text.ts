import { colord } from "colord";
import type { Knob, KnobValue, Token } from "../../backend/types";

export type TokenKnob = Knob & { token: Token; css: NonNullable<Knob["css"]> };

export function isToken(knob: Knob): knob is TokenKnob {
  return knob.token !== null && knob.css !== null;
}

/** CSS that can stand in the token's declaration. At the saved value it is the source's own text. */
export function tokenText(knob: TokenKnob, value: KnobValue): string {
  const { text, channels_of: model } = knob.token;
  if (value === knob.value) return text;
  if (typeof value === "number") return `${value}${knob.css.unit}`;
  return model ? channels(String(value), model, text) : String(value);
}

export function takesAlpha({ text, channels_of }: Token): boolean {
  return !channels_of || text.includes("/") || text.split(",").length === 4;
}

function channels(hex: string, of: string, text: string): string {
  const { r, g, b, a } = colord(hex).toRgb();
  const hasCommas = text.includes(",");
  const join = (parts: unknown[]) =>
    parts.join(hasCommas ? ", " : " ") + (a < 1 ? `${hasCommas ? "," : " /"} ${a}` : "");
  if (of.startsWith("rgb")) return join([r, g, b]);
  if (of.startsWith("hsl")) {
    // colord rounds these to whole numbers, which would show another colour than Save writes.
    const [most, least] = [Math.max(r, g, b) / 255, Math.min(r, g, b) / 255];
    const lightness = (most + least) / 2;
    const saturation = most === least ? 0 : (most - least) / (1 - Math.abs(2 * lightness - 1));
    const sixth = (first: number, second: number) => (first - second) / 255 / (most - least || 1);
    const sector = r >= Math.max(g, b) ? 6 + sixth(g, b) : g >= b ? 2 + sixth(b, r) : 4 + sixth(r, g);
    const short = (number: number) => Number(number.toFixed(2));
    return join([short((sector * 60) % 360), `${short(saturation * 100)}%`, `${short(lightness * 100)}%`]);
  }
  // The newer functions can convert a colour themselves.
  const names = of === "hwb" ? "h w b" : of.endsWith("lch") ? "l c h" : "l a b";
  return `from ${hex} ${names}`;
}
