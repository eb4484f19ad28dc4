import { ChevronDown, Eye, GitMerge } from "lucide-react";
import { useCallback, useId, useState } from "react";
import { backend } from "../backend/commands";
import type { Hold, Resolution, RunRecord } from "../backend/types";
import { Button, IconButton } from "../design/Button";
import { Pill, PillCard } from "../design/Pill";
import { listed } from "../design/words";
import { Diff } from "../diff/Diff";
import { atIssueFirst } from "./overview";
import { resolveRun } from "./store";

type DecisionPillProps = { run: RunRecord; hold: Hold; others: number };

/** A result that waits for the person: it conflicts with their edits, or should be seen first. */
export function DecisionPill({ run, hold, others }: DecisionPillProps) {
  const [isFolded, setFolded] = useState(false);
  const obstacleId = useId();
  const loadDiff = useCallback(async () => atIssueFirst(await backend.runDiff(run.id), hold), [run.id, hold]);
  const isConflict = hold.type === "conflict";
  const label = isConflict ? "Conflict" : "Review";
  const icon = isConflict ? <GitMerge data-tone="warning" /> : <Eye data-tone="warning" />;
  const choose = (resolution: Resolution) => () => resolveRun(run.id, resolution);

  if (isFolded) {
    return (
      <Pill role="group" aria-label={label}>
        {icon}
        <span className="strong">{label}</span>
        <span className="quiet truncated">{run.title}</span>
        <span className="pill-divider" />
        <Button autoFocus onClick={() => setFolded(false)}>
          Decide
        </Button>
      </Pill>
    );
  }

  const corner = (
    <>
      {others > 0 && <span className="queued-count">{others} more waiting</span>}
      <IconButton icon={ChevronDown} label="Decide later" onClick={() => setFolded(true)} />
    </>
  );
  const actions = (
    <>
      <Button className="quiet" onClick={choose("discard")}>
        Discard
      </Button>
      <span className="spacer" />
      {isConflict ? (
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
            aria-describedby={obstacleId}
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

  return (
    <PillCard label={label} icon={icon} title={`${label}: ${run.title}`} corner={corner} actions={actions}>
      {isConflict ? (
        <p className="quiet">
          <span className="selectable">{listed(hold.paths)}</span> changed while this job was working. This is
          what the job would do:
        </p>
      ) : (
        <ul className="quiet">
          {hold.reasons.map((reason) => (
            <li key={reason}>{reason}</li>
          ))}
        </ul>
      )}
      <Diff load={loadDiff} />
      {isConflict && (
        <p id={obstacleId} className="quiet">
          {hold.merge_obstacle ?? "Your edits and the job’s fit together, so you can keep both."}
        </p>
      )}
    </PillCard>
  );
}
