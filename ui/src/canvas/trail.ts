// Where a frame has been. The browser's own history cannot be read, and is shared by every frame of the window.

import type { Move } from "../../bridge/protocol";

const MOST_STOPS = 100;

/** The browser can move between two stops of one `document` without loading anything. */
export type Stop = { address: string; document: string | null };
export type Trail = { stops: Stop[]; place: number };

export const NO_TRAIL: Trail = { stops: [], place: -1 };

export function extended({ stops, place }: Trail, stop: Stop, move: Move): Trail {
  const known =
    move === "traverse" || stops[place]?.address === stop.address ? nearest(stops, place, stop) : -1;
  const replaced = move === "replace" || move === "reload" ? place : known;
  if (replaced >= 0)
    return { stops: stops.map((old, at) => (at === replaced ? stop : old)), place: replaced };
  const longer = [...stops.slice(0, place + 1), stop].slice(-MOST_STOPS);
  return { stops: longer, place: longer.length - 1 };
}

function nearest(stops: Stop[], place: number, { address }: Stop): number {
  const places = stops.flatMap((stop, at) => (stop.address === address ? [at] : []));
  return places.sort((a, b) => Math.abs(a - place) - Math.abs(b - place))[0] ?? -1;
}
