import {
  History,
  LifeBuoy,
  type LucideIcon,
  Redo2,
  ShieldAlert,
  SlidersHorizontal,
  Sparkles,
  SquareSplitHorizontal,
  Undo2,
} from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { backend } from "../backend/commands";
import type { Entry, EntryKind } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Button, IconButton } from "../design/Button";
import { Empty } from "../design/Empty";
import { ProblemNote } from "../design/Problem";
import { useNow } from "../design/useNow";
import { VirtualList } from "../design/VirtualList";
import { ago, count } from "../design/words";
import { Diff } from "../diff/Diff";
import { closeBeforeAfter, compareEntry, expandEntry, reverse, useHistory, VERBS } from "./store";
import "./HistoryPanel.css";

const BATCH = 200;

const ICONS: Record<EntryKind, LucideIcon> = {
  apply: Sparkles,
  save: SlidersHorizontal,
  forced: ShieldAlert,
  recovery: LifeBuoy,
};

export function HistoryPanel() {
  const [limit, setLimit] = useState(BATCH);
  const { value: entries, error, refresh } = useAnswer(useCallback(() => backend.history(limit), [limit]));
  const now = useNow(30_000);
  useEffect(
    () => useHistory.subscribe((state, last) => state.revision !== last.revision && refresh()),
    [refresh],
  );

  if (error) return <ProblemNote error={error} />;
  if (!entries) return null;
  if (entries.length === 0) {
    return (
      <Empty icon={History} title="No changes yet">
        Every tweak and save appears here, and each can be undone on its own.
      </Empty>
    );
  }
  return (
    <VirtualList
      className="history"
      items={entries}
      keyOf={(entry) => entry.id}
      usualHeight={52}
      onNearEnd={() => entries.length === limit && setLimit(limit + BATCH)}
    >
      {(entry) => <EntryRow entry={entry} now={now} />}
    </VirtualList>
  );
}

function EntryRow({ entry, now }: { entry: Entry; now: number }) {
  const isExpanded = useHistory((state) => state.expanded === entry.id);
  const isCompared = useHistory((state) => state.compared?.id === entry.id);
  const loadDiff = useCallback(() => backend.entryDiff(entry.id), [entry.id]);
  const direction = entry.undone ? "redo" : "undo";
  const Icon = ICONS[entry.kind];
  const files = entry.changes.length === 1 ? entry.changes[0]?.path : count(entry.changes.length, "file");
  return (
    <article className="entry" aria-label={entry.title} data-undone={entry.undone || undefined}>
      <div className="entry-row">
        <button
          type="button"
          className="entry-summary"
          aria-expanded={isExpanded}
          onClick={() => expandEntry(isExpanded ? null : entry.id)}
        >
          <Icon />
          <span className="entry-title truncated">{entry.title}</span>
          <span className="entry-facts truncated">
            {entry.undone ? "Undone" : ago(entry.at, now)} · {files}
          </span>
        </button>
        <IconButton
          className="entry-compare"
          icon={SquareSplitHorizontal}
          label="Before and after"
          aria-label={`Before and after ${entry.title}`}
          aria-pressed={isCompared}
          onClick={() => (isCompared ? closeBeforeAfter() : compareEntry(entry))}
        />
        <Button
          className="entry-reverse"
          aria-label={`${VERBS[direction]} ${entry.title}`}
          onClick={() => reverse(direction, entry.id)}
        >
          {entry.undone ? <Redo2 /> : <Undo2 />}
          {VERBS[direction]}
        </Button>
      </div>
      {isExpanded && <Diff load={loadDiff} />}
    </article>
  );
}
