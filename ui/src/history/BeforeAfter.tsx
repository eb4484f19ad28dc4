import { ChevronsLeftRight, EyeOff, SquareSplitHorizontal } from "lucide-react";
import { type CSSProperties, useCallback, useEffect, useState } from "react";
import { focusedTextField } from "../../bridge/keys";
import type { FromPage } from "../../bridge/protocol";
import { backend } from "../backend/commands";
import type { ApiError, EntryId, Side, StageId } from "../backend/types";
import { type FrameGroup, useFrameGroup } from "../canvas/frameGroup";
import { LiveFrame } from "../canvas/LiveFrame";
import { Stage } from "../canvas/Stage";
import { useStage } from "../canvas/useStage";
import { Button } from "../design/Button";
import { Empty } from "../design/Empty";
import { Log } from "../design/Log";
import { Pill } from "../design/Pill";
import { Spinner } from "../design/Spinner";
import { splitCode } from "../design/words";
import { usePick } from "../pick/store";
import { closeComparison, useComparison } from "../variants/store";
import { closeBeforeAfter, useHistory } from "./store";
import "./BeforeAfter.css";

/** Covers the preview, which stays as it is underneath, with the page without and with a history entry. */
export function BeforeAfter() {
  const entry = useHistory((state) => state.compared?.id);
  return entry ? <Comparison entry={entry} /> : null;
}

export function BeforeAfterPill() {
  const title = useHistory((state) => state.compared?.title);
  if (title === undefined) return null;
  return (
    <Pill role="status">
      <SquareSplitHorizontal data-tone="accent" />
      <span className="strong">Before and after</span>
      <span className="quiet truncated">{title}</span>
      <span className="pill-divider" />
      <Button onClick={closeBeforeAfter}>Done</Button>
    </Pill>
  );
}

function Comparison({ entry }: { entry: EntryId }) {
  const group = useFrameGroup();
  const revision = useHistory((state) => state.revision);
  const [tries, setTries] = useState(0);
  useEffect(() => usePick.subscribe(({ isPicking }) => isPicking && closeBeforeAfter()), []);
  useEffect(() => {
    // The canvas has room for one comparison.
    closeComparison();
    return useComparison.subscribe(({ id }) => id && closeBeforeAfter());
  }, []);
  useEffect(() => {
    // A panel or a field that takes Escape for itself goes first.
    const leave = ({ key, defaultPrevented }: KeyboardEvent) =>
      key === "Escape" && !defaultPrevented && closeBeforeAfter();
    window.addEventListener("keydown", leave);
    return () => window.removeEventListener("keydown", leave);
  }, []);
  return (
    <section className="before-after" aria-label="Before and after">
      <Sides
        key={`${entry} ${revision} ${tries}`}
        entry={entry}
        group={group}
        onRetry={() => setTries(tries + 1)}
      />
    </section>
  );
}

function Sides({ entry, group, onRetry }: { entry: EntryId; group: FrameGroup; onRetry: () => void }) {
  const before = useStage(useSide(entry, "before"));
  const after = useStage(useSide(entry, "after"));
  const [split, setSplit] = useState(50);
  const error = before.error ?? after.error;
  if (error) return <CannotShow error={error} onRetry={onRetry} />;
  if (!before.origin || !after.origin) {
    return (
      <p className="before-after-wait quiet" role="status">
        <Spinner />
        Starting the page without and with this change…
      </p>
    );
  }
  const hear = ({ type }: FromPage) => type === "escape" && closeBeforeAfter();
  return (
    <div style={{ "--split": `${split}%` } as CSSProperties}>
      <Stage overlay={<Divider split={split} onMove={setSplit} />}>
        <div className="before-after-side" data-side="before">
          <LiveFrame group={group} origin={before.origin} title="Before" onMessage={hear} />
        </div>
        <div className="before-after-side" data-side="after">
          <LiveFrame group={group} origin={after.origin} title="After" onMessage={hear} />
        </div>
      </Stage>
    </div>
  );
}

function useSide(entry: EntryId, side: Side) {
  return useCallback((id: StageId) => backend.stageEntry(id, entry, side), [entry, side]);
}

function Divider({ split, onMove }: { split: number; onMove: (split: number) => void }) {
  return (
    <div className="divider">
      <input
        ref={focus}
        type="range"
        step="any"
        aria-label="Divider"
        aria-valuetext={`${Math.round(split)}% before`}
        value={split}
        onChange={(event) => onMove(event.target.valueAsNumber)}
      />
      <div className="divider-line" aria-hidden>
        <span className="divider-label">Before</span>
        <span className="divider-label">After</span>
        <span className="divider-grip">
          <ChevronsLeftRight />
        </span>
      </div>
    </div>
  );
}

/** A server may take seconds to start, and by then the person may be writing. */
function focus(input: HTMLInputElement | null) {
  if (!focusedTextField()) input?.focus({ preventScroll: true });
}

function CannotShow({ error, onRetry }: { error: ApiError; onRetry: () => void }) {
  const action = (
    <>
      <Log text={error.log ?? ""} />
      {error.code !== "cannot_stage" && (
        <Button look="outlined" onClick={onRetry}>
          Try again
        </Button>
      )}
    </>
  );
  return (
    <Empty icon={EyeOff} title="This change can’t be shown" action={action}>
      {splitCode(`${error.message} ${error.fix ?? ""}`).map(({ text, isCode, start }) =>
        isCode ? <code key={start}>{text}</code> : text,
      )}
    </Empty>
  );
}
