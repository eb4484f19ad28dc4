// Whether the person is picking, and the element that they picked.

import { create } from "zustand";
import type { Direction, Outline, PickNews, PickOrder } from "../../bridge/protocol";
import type { SeenElement } from "../backend/types";
import { sendToPage, usePreview } from "../canvas/store";

type PickState = {
  isPicking: boolean;
  element: SeenElement | null;
  /** The custom properties that go into its look, the nearest first. */
  properties: string[];
};

const NOTHING_PICKED = { element: null, properties: [] };
export const usePick = create<PickState>(() => ({ isPicking: false, ...NOTHING_PICKED }));

type Outlines = { aimed: Outline | null; picked: Outline | null };

/** These change with each frame of a scroll, so only what draws them follows them. */
export const useOutlines = create<Outlines>(() => ({ aimed: null, picked: null }));

export const DIRECTIONS: Record<string, Direction> = {
  ArrowUp: "parent",
  ArrowDown: "child",
  ArrowLeft: "previous",
  ArrowRight: "next",
};

export function order(order: PickOrder) {
  sendToPage({ type: "pick", order });
}

export function togglePicking() {
  if (usePick.getState().isPicking) stopPicking();
  else if (usePreview.getState().address !== null) usePick.setState({ isPicking: true });
}

export function stopPicking() {
  usePick.setState({ isPicking: false });
  order({ action: "aim", at: null });
}

export function unpick() {
  usePick.setState(NOTHING_PICKED);
  keepPick();
}

/** Call this for every document that the preview loads, since each starts with nothing picked. */
export function keepPick() {
  order({ action: "keep", element: pickedElement()?.facts ?? null });
}

export function pickedElement(): SeenElement | null {
  return usePick.getState().element;
}

/** Tells whether the news ends the person's picking. A page cannot pick an element unasked. */
export function takePickNews(news: PickNews): boolean {
  if (news.type === "outlined") {
    useOutlines.setState({ aimed: news.aimed, picked: news.picked });
    return false;
  }
  const { isPicking, element } = usePick.getState();
  const isAnswer = isPicking && news.isChoice;
  if (isAnswer || element) usePick.setState({ element: news.element, properties: news.properties });
  if (isAnswer) stopPicking();
  return isAnswer;
}

/** An element belongs to its page. Returns the function that stops watching, and forgets it. */
export function unpickOnLeaving() {
  const pathOf = (address: string | null) => address?.split(/[?#]/)[0];
  const stop = usePreview.subscribe(
    (now, before) => pathOf(now.address) !== pathOf(before.address) && unpick(),
  );
  return () => {
    stop();
    stopPicking();
    unpick();
  };
}
