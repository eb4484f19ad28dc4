// A slider's rules for dragging, arrow keys and typing.

import type { Foreign } from "../../backend/types";
import { readNumber } from "../../design/words";

export type Range = { min: number; max: number; step: number; unit: string | null; foreign?: Foreign | null };
type Modifiers = { shiftKey: boolean; altKey: boolean };

/** The nearest step. Both ends can be reached, even where the steps do not divide the range. */
export function snap(value: number, range: Range): number {
  const stepped = range.min + Math.round((value - range.min) / range.step) * range.step;
  return within(range.max - value < Math.abs(stepped - value) ? range.max : stepped, range);
}

/** One press of an arrow key: a step, ten with Shift, or a tenth with Alt. */
export function nudge(
  value: number,
  direction: number,
  { shiftKey, altKey }: Modifiers,
  range: Range,
): number {
  const steps = shiftKey ? 10 : altKey && !countsThings(range) ? 0.1 : 1;
  return within(value + direction * steps * range.step, limits(range));
}

/** A typed value is exact, so it need not be on a step. A unit after it is ignored. `null` if it is not allowed. */
export function parseNumber(text: string, range: Range): number | null {
  const value = readNumber(text);
  const { min, max } = limits(range);
  if (!(value >= min && value <= max)) return null;
  return within(countsThings(range) ? Math.round(value) : value, limits(range));
}

/** Completes "It takes …". */
export function allowedNumbers(range: Range): string {
  const { min, max } = limits(range);
  const ends = [Number.isFinite(min) && `from ${min}`, Number.isFinite(max) && `up to ${max}`];
  return ["a number", ...ends].filter(Boolean).join(" ");
}

/** With as many decimals as the step has, so that the figures hold still during a drag. */
export function formatNumber(value: number, { step }: Range): string {
  return value.toFixed(Math.max(decimals(step), decimals(value)));
}

/** Whole steps of no unit are columns or items, of which there are no fractions. */
function countsThings({ min, step, unit, foreign }: Range): boolean {
  if (foreign?.is_min_guessed && foreign.is_max_guessed) return foreign.is_whole;
  return foreign?.is_whole || (!unit && Number.isInteger(step) && Number.isInteger(min));
}

/** An end that is only a guess stops the thumb, but not the keyboard. */
function limits(range: Range): Range {
  const { min, max, foreign } = range;
  return {
    ...range,
    min: foreign?.is_min_guessed ? -Infinity : min,
    max: foreign?.is_max_guessed ? Infinity : max,
  };
}

/** Rounding drops the dust of binary fractions, which would otherwise be saved into the source. */
function within(value: number, { min, max }: Range): number {
  return Math.min(max, Math.max(min, Number(value.toFixed(10)) + 0));
}

function decimals(value: number): number {
  return value.toFixed(8).replace(/0+$/, "").split(".")[1]?.length ?? 0;
}
