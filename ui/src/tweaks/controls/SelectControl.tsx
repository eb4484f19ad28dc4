import { ChevronsUpDown } from "lucide-react";
import type { ControlProps } from "./props";
import "../../design/Segments.css";
import "./SelectControl.css";

/** How many characters a row of segments has room for, counting each segment's padding as three. */
const SEGMENTS_ROOM = 42;

/** A few short options are all on show, one click away. More go into a menu. */
export function SelectControl({
  id,
  label,
  value,
  onChange,
  options,
  labels,
}: ControlProps<string> & { options: string[]; labels: string[] }) {
  const length = labels.reduce((sum, text) => sum + text.length + 3, 0);
  if (length > SEGMENTS_ROOM) {
    return (
      <span className="select knob-wide">
        <select id={id} className="field" value={value} onChange={(event) => onChange(event.target.value)}>
          {options.map((option, place) => (
            <option key={option} value={option}>
              {labels[place]}
            </option>
          ))}
        </select>
        <ChevronsUpDown />
      </span>
    );
  }
  return (
    <div
      className={`segments ${length > SEGMENTS_ROOM / 2 ? "knob-wide" : ""}`}
      role="radiogroup"
      aria-label={label}
      id={id}
      tabIndex={-1}
    >
      {options.map((option, place) => (
        <label key={option} className="segment">
          <input type="radio" name={id} checked={option === value} onChange={() => onChange(option)} />
          <span className="truncated">{labels[place]}</span>
        </label>
      ))}
    </div>
  );
}
