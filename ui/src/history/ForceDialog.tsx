import { FileText } from "lucide-react";
import { Button } from "../design/Button";
import { Dialog } from "../design/Dialog";
import { dismissRefusal, reverse, useHistory, VERBS } from "./store";
import "./ForceDialog.css";

export function ForceDialog() {
  const refusal = useHistory((state) => state.refusal);
  if (!refusal) return null;
  const { direction, id, error } = refusal;
  const paths = error.paths ?? [];
  return (
    <Dialog isAlert title={`${VERBS[direction]} over later edits?`} onClose={dismissRefusal}>
      <p>{paths.length === 1 ? "This file has" : "These files have"} changed again in the same places:</p>
      <ul className="force-files selectable">
        {paths.map((path) => (
          <li key={path}>
            <FileText className="quiet" />
            <span className="strong truncated">{path}</span>
          </li>
        ))}
      </ul>
      <p className="quiet">
        Going ahead replaces those edits. Fettle keeps them in History, so you can bring them back.
      </p>
      <div className="dialog-actions">
        <Button look="outlined" onClick={dismissRefusal}>
          Cancel
        </Button>
        <Button look="primary" onClick={() => reverse(direction, id, true)}>
          {VERBS[direction]} anyway
        </Button>
      </div>
    </Dialog>
  );
}
