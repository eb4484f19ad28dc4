import { type CSSProperties, useState } from "react";
import { HexAlphaColorPicker, HexColorPicker } from "react-colorful";
import { TextField } from "../../design/TextField";
import { hasAlpha, parseColor, spelledAsSaved } from "./colors";
import type { ControlProps } from "./props";
import { refuse } from "./refuse";
import "./ColorControl.css";

const reveal = (picker: HTMLElement | null) => picker?.scrollIntoView({ block: "nearest" });

/** The picker unfolds inside the list, so that it covers no more of the page that it colours. */
export function ColorControl({
  id,
  label,
  value,
  onChange,
  saved,
  isOpaque,
}: ControlProps<string> & { saved: string; isOpaque?: boolean }) {
  const [isPicking, setPicking] = useState(false);
  const Picker = hasAlpha(saved) || hasAlpha(value) ? HexAlphaColorPicker : HexColorPicker;
  const change = (color: string | null) => color !== null && onChange(spelledAsSaved(color, saved));
  return (
    <>
      <span className="color-field field">
        <button
          type="button"
          className="swatch"
          style={{ "--swatch": value } as CSSProperties}
          aria-label={`Pick ${label}`}
          aria-expanded={isPicking}
          onClick={() => setPicking(!isPicking)}
        />
        <TextField
          id={id}
          className="figures"
          data-has-alpha={hasAlpha(value) || undefined}
          value={value}
          onCommit={(typed) =>
            change(parseColor(typed, isOpaque) ?? refuse(label, "a colour, such as #d9480f"))
          }
        />
      </span>
      {isPicking && (
        <fieldset ref={reveal} className="color-picker knob-wide" aria-label={`${label} picker`}>
          <Picker color={value} onChange={change} />
        </fieldset>
      )}
    </>
  );
}
