// The jobs' state in little room: an icon, a badge for a button and a row for a panel.

import { Ban, CircleAlert, CircleCheck, CircleDashed, Eye, GitMerge, Undo2 } from "lucide-react";
import type { ReactElement } from "react";
import type { Status } from "../backend/types";
import { Spinner } from "../design/Spinner";
import { activityOf, stageOf } from "./overview";
import { useOverview } from "./store";
import "./JobStatus.css";

const ICONS: Partial<Record<Status, ReactElement>> = {
  queued: <CircleDashed className="quiet" />,
  conflict: <GitMerge data-tone="warning" />,
  review: <Eye data-tone="warning" />,
  applied: <CircleCheck data-tone="success" />,
  done: <CircleCheck className="quiet" />,
  undone: <Undo2 className="quiet" />,
  failed: <CircleAlert data-tone="danger" />,
  cancelled: <Ban className="quiet" />,
};

export function StatusIcon({ status }: { status: Status }) {
  return ICONS[status] ?? <Spinner />;
}

export function JobBadge({ id }: { id: string }) {
  const { active, undecided, failures } = useOverview();
  if (undecided.length > 0)
    return <span id={id} className="job-dot" data-tone="warning" role="img" aria-label="Needs you" />;
  if (active)
    return (
      <span id={id} className="job-running" role="img" aria-label="Running">
        <Spinner />
      </span>
    );
  if (failures.length > 0)
    return <span id={id} className="job-dot" data-tone="danger" role="img" aria-label="Failed" />;
  return null;
}

export function JobStatusRow() {
  const { active } = useOverview();
  if (!active) return null;
  return (
    <p className="job-status-row">
      <Spinner />
      <span className="truncated">{activityOf(active) ?? stageOf(active).replace(/…?$/, "…")}</span>
    </p>
  );
}
