import { Monitor, Smartphone, Tablet } from "lucide-react";
import { Hint } from "../design/Button";
import { TextField } from "../design/TextField";
import { readNumber } from "../design/words";
import { setWidth, useRoom, useWidth } from "./width";
import "../design/Segments.css";
import "./WidthControls.css";

const CHOICES = [
  { label: "Phone", icon: Smartphone, width: 390 },
  { label: "Tablet", icon: Tablet, width: 768 },
  { label: "Full width", icon: Monitor, width: null },
];

export function WidthControls() {
  const { width } = useWidth();
  const { room } = useRoom();

  function commit(text: string, step = 0) {
    const typed = readNumber(text);
    if (typed > 0) setWidth(typed + step);
  }

  return (
    <div className="widths">
      <div className="segments" role="radiogroup" aria-label="Device">
        {CHOICES.map(({ label, icon: Icon, width: its }) => (
          <Hint key={label} text={label}>
            <label className="segment">
              <input
                type="radio"
                name="device"
                aria-label={label}
                checked={its === width}
                onChange={() => setWidth(its)}
              />
              <Icon />
            </label>
          </Hint>
        ))}
      </div>
      <Hint text="Width in pixels">
        <TextField
          className="widths-number field figures"
          aria-label="Width in pixels"
          inputMode="numeric"
          value={String(width ?? (room || ""))}
          onCommit={commit}
          onArrow={(text, { key, shiftKey }) =>
            commit(text, (key === "ArrowUp" ? 1 : -1) * (shiftKey ? 10 : 1))
          }
        />
      </Hint>
    </div>
  );
}
