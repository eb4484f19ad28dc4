// The colours that the page is painted with at the moment.

import { MOST_PAINTS } from "../protocol";
import { elementsWithText } from "./weight";

const MOST_ELEMENTS = 3000;
const COLOR = /\b(?:rgba?|(?:ok)?l(?:ab|ch)|color)\([^()]*\)/g;
const SIDES = ["top", "right", "bottom", "left"];

/** Each once, as the browser spells it. A colour that is fading is taken where it ends. */
export async function paints(): Promise<string[]> {
  const fades = document.getAnimations().filter((animation) => animation instanceof CSSTransition);
  await Promise.allSettled(fades.map((fade) => fade.finished));
  const withText = new Set(elementsWithText());
  const elements = Array.from(document.querySelectorAll("*")).slice(0, MOST_ELEMENTS);
  const values = elements
    .filter((element) => element.getClientRects().length > 0)
    .flatMap((element) => [
      ...paintsOf(getComputedStyle(element), withText.has(element), element instanceof SVGElement),
      ...["::before", "::after"]
        .map((pseudo) => getComputedStyle(element, pseudo))
        .filter(({ content }) => content !== "none")
        .flatMap((style) => paintsOf(style, style.content !== '""', false)),
    ]);
  return [...new Set(values.join(" ").match(COLOR))].slice(0, MOST_PAINTS);
}

function paintsOf(style: CSSStyleDeclaration, hasText: boolean, isDrawing: boolean): string[] {
  if (style.visibility === "hidden") return [];
  const borders = SIDES.filter((side) => style.getPropertyValue(`border-${side}-width`) !== "0px");
  return [
    "background-color",
    "background-image",
    "box-shadow",
    ...borders.map((side) => `border-${side}-color`),
    ...(hasText ? ["color"] : []),
    ...(isDrawing ? ["fill", "stroke"] : []),
  ].map((property) => style.getPropertyValue(property));
}
