// Notices where a page's tokens cannot turn its whole accent, which Instant ideas can.

import { create } from "zustand";
import { sendToPage } from "../../canvas/store";
import { useTweaks } from "../store";
import { hasVivid, isLeftBehind, isVivid, sharesHue } from "./kin";
import { useTokens } from "./store";
import { isToken, type TokenKnob } from "./text";

/** Looking over the whole page is too slow for each step of a drag. */
const REST_MS = 300;

type AccentState = {
  /** The name of the turned knob whose old colour still shows. */
  leftBehind: string | null;
  /** The page has an accent, and no knob turns it. */
  isUnreached: boolean;
};

const REACHED: AccentState = { leftBehind: null, isUnreached: false };
export const useAccent = create(() => REACHED);

/** Returns the function that stops it. */
export function followAccent() {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const survey = () => (turnedAccent() || lacksAccent() ? sendToPage({ type: "survey" }) : takePaints([]));
  const surveySoon = () => {
    clearTimeout(timer);
    if (useTweaks.getState().isOpen) timer = setTimeout(survey, REST_MS);
  };
  const stopTurns = useTweaks.subscribe((now, before) => {
    if (now.page !== before.page) useAccent.setState(REACHED);
    if (now.drafts !== before.drafts || now.isComparing !== before.isComparing) surveySoon();
  });
  const stopMeasures = useTokens.subscribe((now, before) => now.measures !== before.measures && surveySoon());
  return () => {
    clearTimeout(timer);
    stopTurns();
    stopMeasures();
  };
}

export function takePaints(paints: string[]) {
  const { drafts, isComparing } = useTweaks.getState();
  if (isComparing) return;
  const accent = turnedAccent();
  const isLeft = accent && isLeftBehind(String(accent.value), String(drafts.get(accent.name)), paints);
  // A grey that has been turned vivid is no accent of the page's own.
  const mayBeAccent = drafts.size === 0 ? hasVivid(paints) : useAccent.getState().isUnreached;
  useAccent.setState({ leftBehind: isLeft ? accent.name : null, isUnreached: lacksAccent() && mayBeAccent });
}

/** The first token to be turned among those that have the hue of the foremost vivid one. */
function turnedAccent(): TokenKnob | undefined {
  const vivid = inEffect().filter(isVividToken);
  const turned = Array.from(useTweaks.getState().drafts.keys(), (name) =>
    vivid.find((it) => it.name === name),
  );
  return turned.find((knob) => knob && sharesHue(String(knob.value), String(vivid[0]?.value)));
}

/** A declared knob may be the accent's, and so may a slider among the colours, such as a hue. */
function lacksAccent(): boolean {
  const { measures } = useTokens.getState();
  const showing = inEffect().filter(({ css }) => measures?.weights.get(css.property));
  const isAccent = (knob: TokenKnob) =>
    isVividToken(knob) || (knob.type === "slider" && knob.group === "Colour");
  return measures !== null && (useTweaks.getState().knobs ?? []).every(isToken) && !showing.some(isAccent);
}

/** The most telling first. */
function inEffect(): TokenKnob[] {
  const effect = ({ name }: TokenKnob) => useTokens.getState().measures?.effects.get(name) ?? 0;
  const tokens = (useTweaks.getState().knobs ?? []).filter(isToken);
  return tokens.filter(effect).sort((a, b) => effect(b) - effect(a));
}

function isVividToken({ type, value }: TokenKnob): boolean {
  return type === "color" && isVivid(String(value));
}
