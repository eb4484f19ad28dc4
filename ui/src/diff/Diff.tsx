import { useMemo } from "react";
import type { FileDiff } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { ProblemNote } from "../design/Problem";
import { VirtualList } from "../design/VirtualList";
import { diffRows, type Row } from "./rows";
import "./Diff.css";

const SIGNS = { same: "", removed: "−", added: "+" };
const FILE_NOTES = { modified: null, created: "New", deleted: "Deleted" };

/** `load` is called again whenever it is another function. */
export function Diff({ load }: { load: () => Promise<FileDiff[]> }) {
  const { value: files, error } = useAnswer(load);
  const rows = useMemo(() => diffRows(files ?? []), [files]);
  if (error) return <ProblemNote error={error} />;
  if (rows.length === 0) return null;
  return (
    <VirtualList className="diff selectable" aria-label="Changes" tabIndex={0} items={rows} usualHeight={18}>
      {(row) => <DiffRow row={row} />}
    </VirtualList>
  );
}

export function DiffRow({ row }: { row: Row }) {
  switch (row.type) {
    case "file":
      return (
        <h3 className="diff-file">
          <span className="strong truncated">{row.file.path}</span>
          <span className="quiet">{FILE_NOTES[row.file.kind]}</span>
        </h3>
      );
    case "note":
      return <p className="diff-note quiet">{row.text}</p>;
    case "gap":
      return <hr className="diff-gap" />;
    case "line":
      return (
        <div className="diff-line" data-kind={row.kind}>
          <span className="diff-number">{row.number}</span>
          <span className="diff-sign">{SIGNS[row.kind]}</span>
          <code>
            {row.before}
            {row.marked && <mark>{row.marked}</mark>}
            {row.after}
          </code>
        </div>
      );
  }
}
