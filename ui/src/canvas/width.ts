// How wide the page is laid out.

import { create } from "zustand";
import { persist } from "zustand/middleware";

export const NARROWEST = 240;
export const WIDEST = 3840;

/** With no `width`, the page fills the canvas. */
export const useWidth = create(persist(() => ({ width: null as number | null }), { name: "width" }));

/** How wide the canvas is. */
export const useRoom = create(() => ({ room: 0 }));

export function setWidth(width: number | null) {
  useWidth.setState({
    width: width === null ? null : Math.round(Math.min(Math.max(width, NARROWEST), WIDEST)),
  });
}
