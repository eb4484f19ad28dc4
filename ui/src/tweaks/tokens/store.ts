// What the running page says of its tokens, and which of them the person is looking for.

import { create } from "zustand";
import type { Reach } from "../../../bridge/protocol";
import { sendToPage } from "../../canvas/store";
import { useTweaks } from "../store";
import type { Measures } from "./arrange";
import { isToken } from "./text";

type TokensState = {
  /** `null` until the page has measured them. */
  measures: Measures | null;
  search: string;
};

const UNMEASURED: TokensState = { measures: null, search: "" };
export const useTokens = create(() => UNMEASURED);

/** While this is set, no row moves from under the pointer. */
let isOrderHeld = false;

/** Has the page measure its tokens whenever they may have changed. Returns the function that stops it. */
export function followTokens() {
  return useTweaks.subscribe((now, before) => {
    if (now.page !== before.page) useTokens.setState(UNMEASURED);
    if (now.page !== before.page || now.isOpen !== before.isOpen) isOrderHeld = false;
    if (now.knobs === before.knobs && (before.isOpen || !now.isOpen)) return;
    const tokens = (now.knobs ?? []).filter(isToken);
    sendToPage({
      type: "measure",
      tokens: tokens.map(({ name, css, token }) => ({
        name,
        css,
        isUsed: token.is_used,
        shorthands: token.shorthands,
      })),
    });
  });
}

export function takeMeasures(reaches: Reach[]) {
  const { knobs, isOpen } = useTweaks.getState();
  const properties = new Map(knobs?.map((knob) => [knob.name, knob.css?.property]));
  const held = isOrderHeld ? useTokens.getState().measures?.weights : undefined;
  const [effects, weights] = [new Map<string, number>(), new Map(held)];
  for (const { name, weight, isInEffect } of reaches) {
    const property = properties.get(name);
    if (!property) continue;
    effects.set(name, isInEffect ? 1 + weight : 0);
    if (!held?.get(property)) weights.set(property, (weights.get(property) ?? 0) + weight);
  }
  isOrderHeld = isOpen;
  useTokens.setState({ measures: { effects, weights } });
}

export function setSearch(search: string) {
  useTokens.setState({ search });
}
