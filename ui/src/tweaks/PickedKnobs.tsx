import { useMemo } from "react";
import type { Knob } from "../backend/types";
import { KnobRow } from "./KnobRow";
import { familiesOf, type Measures } from "./tokens/arrange";
import { TokenGroup } from "./tokens/TokenList";
import { isToken } from "./tokens/text";

const TOKENS_AT_FIRST = 6;

/** The knobs that drive any of these custom properties, in the order of the properties. */
export function knobsDriving(properties: string[], knobs: Knob[]): Knob[] {
  // A script that sets a property for its knob mostly names it after the knob.
  const propertyOf = ({ css, name }: Knob) =>
    css?.property ?? `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  const driving = properties.flatMap((property) => knobs.filter((knob) => propertyOf(knob) === property));
  // What goes into a formula is easier to turn than the formula.
  const isFormula = (knob: Knob) => Number(isToken(knob) && knob.group === "Formulas");
  return driving.sort((a, b) => isFormula(a) - isFormula(b));
}

type PickedKnobsProps = { knobs: Knob[]; fresh: string[]; measures: Measures | null };

/** What affects the picked element, at the head of the list. */
export function PickedKnobs({ knobs, fresh, measures }: PickedKnobsProps) {
  const declared = knobs.filter((knob) => !isToken(knob));
  const families = useMemo(
    () => (measures ? familiesOf(knobs.filter(isToken), measures) : []),
    [knobs, measures],
  );
  const shownAtFirst = families.length > TOKENS_AT_FIRST + 1 ? families.slice(0, TOKENS_AT_FIRST) : families;
  return (
    <TokenGroup name="For this element" families={families} shownAtFirst={shownAtFirst}>
      {declared.map((knob) => (
        <KnobRow key={knob.name} knob={knob} isFresh={fresh.includes(knob.name)} />
      ))}
      {declared.length + families.length === 0 && (
        <p className="knob-group-note quiet">No knob is known to affect it. Try Ideas.</p>
      )}
    </TokenGroup>
  );
}
