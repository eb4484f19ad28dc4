import type { Knob } from "../backend/types";

/** Groups keep the order of their first knobs. Knobs without one come first, under the empty name. */
export function byGroup(knobs: Knob[]): [string, Knob[]][] {
  const groups = new Map<string, Knob[]>([["", []]]);
  for (const knob of knobs) {
    const name = knob.group ?? "";
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(knob);
  }
  return [...groups].filter(([, members]) => members.length > 0);
}
