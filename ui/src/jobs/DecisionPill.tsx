import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Hold, RunRecord } from "../backend/types";
import { Button, IconButton } from "../design/Button";
import { Pill, PillCard } from "../design/Pill";
import { PreviewButton } from "../variants/PreviewButton";
import { HoldReason, MergeOutlook, Resolutions } from "./JobActions";
import { JobDiff } from "./JobDiff";
import { StatusIcon } from "./JobStatus";
import { resolveRun } from "./store";

type DecisionPillProps = { run: RunRecord; hold: Hold; others: number; view: ReactNode };

/** A result that waits for the person: it conflicts with their edits, or should be seen first. */
export function DecisionPill({ run, hold, others, view }: DecisionPillProps) {
  const [isFolded, setFolded] = useState(false);
  const label = hold.type === "conflict" ? "Conflict" : "Review";
  const icon = <StatusIcon status={run.status} />;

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
      {others > 0 && <span className="count">{others} more waiting</span>}
      <PreviewButton run={run} look="plain" />
      {view}
      <IconButton icon={ChevronDown} label="Decide later" onClick={() => setFolded(true)} />
    </>
  );
  const actions = <Resolutions hold={hold} onChoose={(choice) => resolveRun(run.id, choice)} />;

  return (
    <PillCard label={label} icon={icon} title={`${label}: ${run.title}`} corner={corner} actions={actions}>
      <HoldReason hold={hold} />
      <JobDiff run={run} />
      <MergeOutlook hold={hold} />
    </PillCard>
  );
}
