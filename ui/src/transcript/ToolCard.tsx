import {
  ChevronDown,
  FilePlus,
  FileText,
  type LucideIcon,
  Pencil,
  Search,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import { useMemo } from "react";
import type { Step, StepStatus, ToolKind } from "../backend/types";
import { Spinner } from "../design/Spinner";
import { count } from "../design/words";
import { DiffRow } from "../diff/Diff";
import { rowsOfHunks } from "../diff/rows";
import "./ToolCard.css";

type Card = Extract<Step, { type: "tool_card" }>;
type ToolCardProps = { card: Card; isUnfolded: boolean; onToggle: () => void };

const ICONS: Record<ToolKind, LucideIcon> = {
  read: FileText,
  search: Search,
  edit: Pencil,
  write: FilePlus,
  command: SquareTerminal,
  other: Wrench,
};

/** How many lines of an edit a folded card shows. */
const GLIMPSE = 6;

/** Folded, it shows the start of an edit, an error or a command's output. What was only read stays out of the way. */
export function ToolCard({ card, isUnfolded, onToggle }: ToolCardProps) {
  const { kind, title, target, preview, status } = card;
  const Icon = ICONS[kind];
  const isCommand = kind === "command";
  const showsOutput = isUnfolded || status === "failed" || isCommand || kind === "other";
  return (
    <article
      className="tool-card"
      aria-label={title}
      data-status={status}
      data-unfolded={isUnfolded || undefined}
    >
      <button type="button" className="tool-summary" aria-expanded={isUnfolded} onClick={onToggle}>
        <Icon className="tool-icon" role="img" aria-label={kind} />
        <span className="tool-title">{title}</span>
        <span className="tool-target quiet">{isCommand ? null : target}</span>
        <StepState status={status} />
        <ChevronDown className="tool-chevron" />
      </button>
      {isCommand && target && <ToolText className="tool-command" text={target} />}
      {card.diff.length > 0 && <Edit card={card} isUnfolded={isUnfolded} onToggle={onToggle} />}
      {preview && showsOutput && <ToolText className="tool-output" text={preview} />}
    </article>
  );
}

/** Success is the rule, so it is only said to a screen reader. */
export function StepState({ status }: { status: StepStatus }) {
  return (
    <span className="step-state">
      {status === "running" && <Spinner />}
      {status === "running" && <span className="unseen">Running</span>}
      {status === "done" && <span className="unseen">Done</span>}
      {status === "failed" && <span data-tone="danger">Failed</span>}
      {status === "stopped" && "Stopped"}
    </span>
  );
}

function ToolText({ className, text }: { className: string; text: string }) {
  return (
    <div className={`tool-text selectable ${className}`}>
      <pre>{text}</pre>
    </div>
  );
}

function Edit({ card: { diff }, isUnfolded, onToggle }: ToolCardProps) {
  const rows = useMemo(() => rowsOfHunks(diff), [diff]);
  const changed = rows.filter((row) => row.type === "line" && row.kind !== "same");
  const shown = isUnfolded ? rows : changed.slice(0, GLIMPSE);
  return (
    <div className="tool-diff selectable">
      {shown.map((row) => (
        <DiffRow key={rows.indexOf(row)} row={row} />
      ))}
      {shown.length < changed.length && (
        <button type="button" className="tool-more" onClick={onToggle}>
          {count(changed.length - shown.length, "more line")}
        </button>
      )}
    </div>
  );
}
