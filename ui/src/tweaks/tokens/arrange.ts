// Which tokens the popover shows, and in what order.

import { isVivid } from "./kin";
import type { TokenKnob } from "./text";

/** One property, with a knob for each theme or breakpoint that the page has it in. */
export type Family = {
  property: string;
  members: TokenKnob[];
  inEffect: TokenKnob | undefined;
  weight: number;
};
export type Section = { name: string; families: Family[]; shownAtFirst: Family[] };

export type Measures = {
  /** By knob name, for each knob whose declaration the page has. Those in effect are above zero. */
  effects: ReadonlyMap<string, number>;
  /** By property. */
  weights: ReadonlyMap<string, number>;
};

export const IDLE = "Not showing on this page";

const ACCENTS = 2;

/** The groups in order, with how many rows each shows until it is unfolded. */
const GROUPS: Record<string, number> = {
  Colour: 6,
  Type: 3,
  Radius: 2,
  Spacing: 3,
  Shadow: 2,
  Size: 2,
  Gradients: 0,
  Formulas: 0,
  Other: 0,
  [IDLE]: 0,
};

/** In the order of the knobs. */
export function familiesOf(knobs: TokenKnob[], { effects, weights }: Measures): Family[] {
  const byProperty = new Map<string, TokenKnob[]>();
  for (const knob of knobs.filter(({ name }) => effects.has(name)))
    byProperty.set(knob.css.property, [...(byProperty.get(knob.css.property) ?? []), knob]);

  const effect = (knob: TokenKnob) => effects.get(knob.name) ?? 0;
  return Array.from(byProperty, ([property, members]): Family => {
    const [inEffect] = members.filter(effect).sort((a, b) => effect(b) - effect(a));
    return { property, members, inEffect, weight: weights.get(property) ?? 0 };
  });
}

export function arrange(knobs: TokenKnob[], measures: Measures, search: string): Section[] {
  const families = familiesOf(knobs, measures)
    .filter((family) => matches(family, search))
    .sort((a, b) => b.weight - a.weight);

  const groupOf = ({ weight, members }: Family) => (weight > 0 ? members[0]?.group : IDLE);
  const sections = Object.entries(GROUPS).map(([name, usual]) => {
    const own = families.filter((family) => groupOf(family) === name);
    // A button that hides one row saves no room.
    const showsAll = search.trim() !== "" || (usual > 0 && own.length <= usual + 1);
    return { name, families: own, shownAtFirst: showsAll ? own : foremost(own, usual) };
  });
  return sections.filter((section) => section.families.length > 0);
}

/** An accent covers little of a page, yet it is the first thing that a designer reaches for. */
function foremost(families: Family[], count: number): Family[] {
  const accents = families.filter(isAccent).slice(0, Math.min(ACCENTS, count));
  const others = families.filter((family) => !accents.includes(family)).slice(0, count - accents.length);
  return families.filter((family) => accents.includes(family) || others.includes(family));
}

function isAccent({ inEffect }: Family): boolean {
  return inEffect?.type === "color" && isVivid(String(inEffect.value));
}

/** The alias through which a search found this knob, where its own name does not explain it. */
export function aliasSought({ css, token }: TokenKnob, search: string): string | undefined {
  return hasWords(css.property, search) ? undefined : token.aliases.find((alias) => hasWords(alias, search));
}

/** Each word must be in the name, an alias, the group, a theme or the value. */
function matches({ members }: Family, search: string): boolean {
  const facts = members.flatMap(({ name, label, group, value, token }) => [
    name,
    label,
    group,
    value,
    token.text,
    ...token.aliases,
  ]);
  return hasWords(facts.join(" "), search);
}

function hasWords(text: string, search: string): boolean {
  const plain = (words: string) => words.toLowerCase().replaceAll("colour", "color");
  const known = plain(text);
  return plain(search)
    .split(/\s+/)
    .every((word) => known.includes(word));
}
