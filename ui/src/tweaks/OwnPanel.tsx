import { useId } from "react";
import { showOwnPanel, useOwnPanel } from "../canvas/otherTools";
import { Switch } from "../design/Switch";
import "./OwnPanel.css";

/** A hand-built panel may know choices that cannot be read from its source. */
export function OwnPanel() {
  const { isOffered, isShown } = useOwnPanel();
  const id = useId();
  if (!isOffered) return null;
  return (
    <div className="own-panel">
      <label htmlFor={id} className="quiet spacer">
        Show the page’s own panel
      </label>
      <Switch id={id} isOn={isShown} onChange={showOwnPanel} />
    </div>
  );
}
