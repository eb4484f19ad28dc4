// What a person can do about a job. The pills and the panel share these.

import { Redo2, Undo2 } from "lucide-react";
import type { Hold, Resolution, RunId, RunRecord } from "../backend/types";
import { Button } from "../design/Button";
import { listed } from "../design/words";
import { reverse, VERBS } from "../history/store";
import { PreviewButton } from "../variants/PreviewButton";
import { activityOf, isAboutKnobs, isActive, outcomeOf } from "./overview";
import { cancelRun, resolveRun, retryRun, sendToChat } from "./store";
import "./JobActions.css";

/** The foot of the panel. */
export function JobActions({ run }: { run: RunRecord }) {
  if (run.hold) {
    return (
      <footer className="job-actions" data-hold={run.hold.type}>
        <div className="job-hold">
          <HoldReason hold={run.hold} />
          <MergeOutlook hold={run.hold} />
        </div>
        <PreviewButton run={run} look="outlined" />
        <Resolutions hold={run.hold} onChoose={(choice) => resolveRun(run.id, choice)} />
      </footer>
    );
  }
  const canApply = run.status === "failed" && run.changes.length > 0;
  const canAsk = run.status === "failed" && isAboutKnobs(run);
  return (
    <footer className="job-actions">
      <span className="quiet truncated spacer">{canApply || canAsk ? null : consequenceOf(run)}</span>
      {canApply && (
        <Button look="outlined" onClick={() => resolveRun(run.id, "apply")}>
          Apply anyway
        </Button>
      )}
      {canAsk && <SendToChatButton run={run} />}
      {isActive(run) && <CancelButton run={run} look="outlined" />}
      {(run.status === "failed" || run.status === "cancelled") && <RetryButton id={run.id} />}
      {(run.status === "applied" || run.status === "undone") && <ReverseButton run={run} look="outlined" />}
    </footer>
  );
}

export function CancelButton({ run, look = "plain" }: { run: RunRecord; look?: "plain" | "outlined" }) {
  return (
    <Button
      look={look}
      disabled={run.cancelling || run.status === "applying"}
      onClick={() => cancelRun(run.id)}
    >
      Cancel
    </Button>
  );
}

export function ReverseButton({ run, look }: { run: RunRecord; look: "plain" | "outlined" }) {
  const direction = run.status === "undone" ? "redo" : "undo";
  return (
    <Button look={look} onClick={() => reverse(direction, run.id)}>
      {direction === "undo" ? <Undo2 /> : <Redo2 />}
      {VERBS[direction]}
    </Button>
  );
}

export function SendToChatButton({ run }: { run: RunRecord }) {
  return (
    <Button look="outlined" onClick={() => sendToChat(run)}>
      Send to chat
    </Button>
  );
}

export function RetryButton({ id }: { id: RunId }) {
  return (
    <Button look="outlined" onClick={() => retryRun(id)}>
      Retry
    </Button>
  );
}

export function HoldReason({ hold }: { hold: Hold }) {
  if (hold.type === "conflict") {
    return (
      <p className="quiet">
        <span className="selectable">{listed(hold.paths)}</span> changed while this job was working.
      </p>
    );
  }
  return (
    <ul className="quiet">
      {hold.reasons.map((reason) => (
        <li key={reason}>{reason}</li>
      ))}
    </ul>
  );
}

export function MergeOutlook({ hold }: { hold: Hold }) {
  if (hold.type !== "conflict") return null;
  return (
    <p className="quiet">
      {hold.merge_obstacle ?? "Your edits and the job’s fit together, so you can keep both."}
    </p>
  );
}

export function Resolutions({ hold, onChoose }: { hold: Hold; onChoose: (choice: Resolution) => unknown }) {
  const choose = (resolution: Resolution) => () => onChoose(resolution);
  return (
    <>
      <Button className="discard quiet" onClick={choose("discard")}>
        Discard
      </Button>
      {hold.type === "conflict" ? (
        <>
          <Button look="outlined" onClick={choose("apply")}>
            Apply anyway
          </Button>
          <Button look={hold.merge_obstacle ? "primary" : "outlined"} onClick={choose("regenerate")}>
            Regenerate on latest
          </Button>
          <Button
            look="primary"
            disabled={hold.merge_obstacle !== null}
            aria-description={hold.merge_obstacle ?? undefined}
            onClick={choose("merge")}
          >
            Merge both
          </Button>
        </>
      ) : (
        <Button look="primary" onClick={choose("apply")}>
          Apply
        </Button>
      )}
    </>
  );
}

function consequenceOf(run: RunRecord): string | null {
  if (isActive(run)) return activityOf(run);
  if (run.status === "applied") return outcomeOf(run);
  return run.status === "undone" ? "Its changes were taken out" : "Your project is unchanged";
}
