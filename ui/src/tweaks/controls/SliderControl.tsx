import type { CSSProperties, KeyboardEvent } from "react";
import { TextField } from "../../design/TextField";
import { allowedNumbers, formatNumber, nudge, parseNumber, type Range, snap } from "./numbers";
import type { ControlProps } from "./props";
import { refuse } from "./refuse";
import "./SliderControl.css";

const DIRECTIONS: Record<string, number> = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 };

export function SliderControl({
  id,
  label,
  value,
  onChange,
  range,
}: ControlProps<number> & { range: Range }) {
  const text = formatNumber(value, range);
  const change = (next: number | null) => next !== null && next !== value && onChange(next);

  function pressArrow(from: number, event: KeyboardEvent) {
    const direction = DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    change(nudge(from, direction, event, range));
  }

  return (
    <>
      <label className="slider-value field figures" htmlFor={`${id}-value`}>
        <TextField
          id={`${id}-value`}
          aria-label={`${label} value`}
          inputMode="decimal"
          style={{ width: `${Math.max(4, text.length + 0.5)}ch` }}
          value={text}
          onCommit={(typed) => change(parseNumber(typed, range) ?? refuse(label, allowedNumbers(range)))}
          onArrow={(typed, event) => pressArrow(parseNumber(typed, range) ?? value, event)}
        />
        {range.unit && <span className="slider-unit truncated">{range.unit}</span>}
      </label>
      {/* The browser's own stepping would move a value that lies between two steps. */}
      <input
        id={id}
        type="range"
        className="slider"
        min={range.min}
        max={range.max}
        step="any"
        value={value}
        aria-valuetext={`${text}${range.unit ?? ""}`}
        style={{ "--filled": (value - range.min) / (range.max - range.min) } as CSSProperties}
        onChange={(event) => change(snap(event.target.valueAsNumber, range))}
        onKeyDown={(event) => pressArrow(value, event)}
      />
    </>
  );
}
