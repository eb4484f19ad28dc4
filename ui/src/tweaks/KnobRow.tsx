import { RotateCcw } from "lucide-react";
import { memo, type ReactNode, useId } from "react";
import type { Knob, KnobValue } from "../backend/types";
import { Button } from "../design/Button";
import { Switch } from "../design/Switch";
import { TextField } from "../design/TextField";
import { ColorControl } from "./controls/ColorControl";
import { SelectControl } from "./controls/SelectControl";
import { SliderControl } from "./controls/SliderControl";
import { SwatchControl, swatchesOf } from "./controls/SwatchControl";
import { turn, useTweaks } from "./store";
import { isToken, takesAlpha } from "./tokens/text";
import "./KnobRow.css";

type KnobRowProps = {
  knob: Knob;
  isFresh?: boolean;
  /** What follows the label. */
  beside?: ReactNode;
  /** What stands below the control, in place of why it cannot be saved. */
  note?: ReactNode;
  /** For a knob that takes others with it. */
  onTurn?: (value: KnobValue) => void;
};

/** Each row follows its own draft, so a moving knob renders no other. */
export const KnobRow = memo(function KnobRow({ onTurn, ...row }: KnobRowProps) {
  const draft = useTweaks((state) => state.drafts.get(row.knob.name));
  return <KnobField {...row} draft={draft ?? null} onTurn={onTurn ?? ((value) => turn(row.knob, value))} />;
});

type KnobFieldProps = KnobRowProps & { draft: KnobValue | null; onTurn: (value: KnobValue) => void };

/** A row for any knob, wherever its draft is kept. */
export function KnobField({ knob, draft, isFresh, beside, note, onTurn }: KnobFieldProps) {
  const id = useId();
  const isChanged = draft !== null;

  function reset() {
    onTurn(knob.value);
    // The button is about to go, and the keyboard must not lose its place.
    document.getElementById(id)?.focus();
  }

  return (
    <div className="knob" data-changed={isChanged || undefined} data-fresh={isFresh || undefined}>
      <div className="knob-name">
        <label
          htmlFor={id}
          className="truncated"
          title={isToken(knob) ? [knob.css.property, ...knob.token.aliases].join("\n") : knob.label}
        >
          {knob.label}
        </label>
        {beside}
        {isChanged && (
          <Button
            className="knob-reset icon-button"
            aria-label={`Reset ${knob.label}`}
            title="Back to the saved value"
            onClick={reset}
          >
            <RotateCcw />
          </Button>
        )}
      </div>
      <Control id={id} knob={knob} value={draft ?? knob.value} onChange={onTurn} />
      {note}
      {!note && knob.unsavable && (
        <p className="knob-note">
          <span className="strong">Preview only.</span> {knob.unsavable}
        </p>
      )}
    </div>
  );
}

type KnobControlProps = { id: string; knob: Knob; value: KnobValue; onChange: (value: KnobValue) => void };

function Control({ id, knob, value, onChange }: KnobControlProps) {
  const shared = { id, label: knob.label, onChange };
  switch (knob.type) {
    case "slider":
      return <SliderControl {...shared} range={knob} value={Number(value)} />;
    case "select": {
      const choice = { ...shared, options: knob.options, value: String(value) };
      const swatches = knob.foreign && swatchesOf(knob.options, knob.foreign.is_json);
      if (swatches) return <SwatchControl {...choice} swatches={swatches} />;
      return <SelectControl {...choice} labels={knob.foreign?.option_labels ?? knob.options} />;
    }
    case "color":
      return (
        <ColorControl
          {...shared}
          value={String(value)}
          saved={String(knob.value)}
          isOpaque={isToken(knob) && !takesAlpha(knob.token)}
        />
      );
    case "toggle":
      return <Switch id={id} isOn={value === true} onChange={onChange} />;
    case "text":
      // Half of a CSS or JSON value, such as an open quote, would be refused while it is still being typed.
      if (knob.css || knob.foreign?.is_json)
        return <TextField id={id} className="knob-wide field" value={String(value)} onCommit={onChange} />;
      return (
        <input
          id={id}
          type="text"
          className="knob-wide field"
          autoComplete="off"
          value={String(value)}
          onChange={(event) => onChange(event.target.value)}
        />
      );
  }
}
