import { useId } from "react";
import { TextField } from "../design/TextField";
import { readNumber } from "../design/words";
import { SettingRow } from "./SettingRow";

type NumberSettingProps = {
  label: string;
  note: string;
  unit: string;
  /** How many of the stored unit make one of the shown, such as 60 seconds to the minute. */
  scale?: number;
  value: number;
  onChange: (value: number) => void;
};

/** The narrowest of the settings' number types holds no more. */
const LARGEST = 2 ** 32 - 1;

/** A setting that is stored as a positive whole number. Other text snaps back. */
export function NumberSetting({ label, note, unit, scale = 1, value, onChange }: NumberSettingProps) {
  const id = useId();
  function commit(text: string) {
    const next = Math.round(readNumber(text) * scale);
    if (next > 0 && next <= LARGEST) onChange(next);
  }
  return (
    <SettingRow controlId={id} label={label} note={note}>
      <label className="settings-number field" htmlFor={id}>
        <TextField
          id={id}
          className="figures"
          inputMode="decimal"
          value={String(Number((value / scale).toFixed(2)))}
          onCommit={commit}
        />
        <span className="quiet">{unit}</span>
      </label>
    </SettingRow>
  );
}
