import { useState } from "react";
import { backend } from "../backend/commands";
import { asApiError } from "../backend/errors";
import type { ApiError } from "../backend/types";
import { Button } from "../design/Button";
import { Dialog } from "../design/Dialog";
import { MessageField } from "../design/MessageField";
import { ProblemNote } from "../design/Problem";
import { addRun } from "../jobs/runs";

export function IngestDialog({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState("");
  const [error, setError] = useState<ApiError | null>(null);
  const inputs = text.split("\n").flatMap((line) => line.trim() || []);
  const refuse = (thrown: unknown) => setError(asApiError(thrown));
  const pick = (folders: boolean) =>
    backend.pickInputs(folders).then((picked) => setText([...inputs, ...picked].join("\n")), refuse);
  // With no inputs, the same call is a sync.
  const ingest = () => inputs.length > 0 && backend.ingest(inputs).then(addRun).then(onClose, refuse);

  return (
    <Dialog title="Add to the almanac" onClose={onClose}>
      <p className="quiet">
        An agent reads a brand guide, notes or anything else, and folds what matters into the pages.
      </p>
      <div className="almanac-field field">
        <MessageField
          aria-label="Files and folders"
          placeholder="One file or folder on each line, such as DESIGN.md"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onSend={ingest}
        />
      </div>
      {error && <ProblemNote error={error} />}
      <div className="dialog-actions">
        <Button look="outlined" onClick={() => pick(false)}>
          Choose files…
        </Button>
        <Button look="outlined" onClick={() => pick(true)}>
          Choose folders…
        </Button>
        <span className="spacer" />
        <Button look="primary" disabled={inputs.length === 0} onClick={ingest}>
          Ingest
        </Button>
      </div>
    </Dialog>
  );
}
