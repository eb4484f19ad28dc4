import { X } from "lucide-react";
import { type CSSProperties, type KeyboardEvent, useEffect, useRef, useState } from "react";
import type { OpenProject, RunId, RunRecord } from "../backend/types";
import { useFrameGroup } from "../canvas/frameGroup";
import { usePreview } from "../canvas/store";
import { useRoom, useWidth } from "../canvas/width";
import { Button, IconButton } from "../design/Button";
import { useRuns } from "../jobs/runs";
import { usePick } from "../pick/store";
import { PresentOption, ResultOption } from "./Options";
import { isOpen, optionsOf, subjectOf, tallyOf } from "./sets";
import { closeComparison, discardAll, useComparison } from "./store";
import "./Comparison.css";

/** Pages up to this width are upright, and stand in one row. */
const UPRIGHT = 600;
/** A narrower column has no room for a knob. */
const NARROWEST_COLUMN = 200;

type ComparisonProps = { project: OpenProject; onView: (id: RunId) => void };

/** Covers the preview, which stays as it was, with the present page and the results that wait beside it. */
export function Comparison(props: ComparisonProps) {
  const { id } = useComparison();
  const { runs } = useRuns();
  const isPicking = usePick((state) => state.isPicking);
  const run = id ? runs.get(id) : undefined;
  const options = run ? optionsOf(run, runs.values()) : [];
  const isOver = id !== null && (isPicking || !isOpen(options));

  useEffect(() => {
    if (isOver) closeComparison();
  }, [isOver]);

  if (!run || isOver) return null;
  return <Board key={run.spec.variant?.set ?? run.id} {...props} run={run} options={options} />;
}

function Board({
  project,
  onView,
  run,
  options,
}: ComparisonProps & { run: RunRecord; options: RunRecord[] }) {
  const [enlarged, setEnlarged] = useState<string | null>(null);
  const { room } = useRoom();
  const width = useWidth().width ?? room;
  const group = useFrameGroup(addressOf(run, project));
  const board = useRef<HTMLElement>(null);
  useEffect(() => board.current?.focus(), []);

  const places = options.length + 1;
  const isUpright = width <= UPRIGHT && room / places >= NARROWEST_COLUMN;
  const arrangement = enlarged ? "enlarged" : isUpright ? "upright" : places > 2 ? "grid" : "pair";
  const columns = arrangement === "grid" ? Math.ceil(places / 2) : places;
  const stepBack = () => (enlarged ? setEnlarged(null) : closeComparison());
  const placeOf = (name: string) => ({
    name,
    group,
    isEnlarged: enlarged === name,
    onEnlarge: () => setEnlarged(enlarged === name ? null : name),
    onEscape: stepBack,
  });

  function pressKey({ key, target, defaultPrevented }: KeyboardEvent) {
    // A field that is being typed in, or a colour picker that is open, has the first claim.
    const isTaken = defaultPrevented || (target instanceof HTMLElement && target.dataset.takesEscape);
    if (key === "Escape" && !isTaken) stepBack();
  }

  return (
    <section ref={board} className="comparison" aria-label="Comparison" tabIndex={-1} onKeyDown={pressKey}>
      <header className="comparison-header">
        <h2 className="comparison-title truncated">{subjectOf(run)}</h2>
        <p className="comparison-tally quiet figures spacer" role="status">
          {run.spec.variant ? tallyOf(options) : "Not applied yet"}
        </p>
        {run.spec.variant && (
          <Button className="quiet" onClick={() => discardAll(options)}>
            Discard all
          </Button>
        )}
        <IconButton icon={X} label="Decide later" onClick={closeComparison} />
      </header>
      <div
        className="options"
        data-arrangement={arrangement}
        style={{ "--columns": columns, "--others": options.length } as CSSProperties}
      >
        <PresentOption place={placeOf("Now")} origin={project.origin} />
        {options.map((option) => (
          <ResultOption
            key={option.id}
            run={option}
            place={{
              ...placeOf(option.spec.variant?.direction ?? "Result"),
              onView: () => onView(option.id),
            }}
          />
        ))}
      </div>
    </section>
  );
}

/** Where the job's page is, unless the preview shows it already. */
function addressOf({ spec: { page, address } }: RunRecord, { routes }: OpenProject): string | null {
  if (page === usePreview.getState().page) return null;
  return address ?? routes.find((route) => route.page === page)?.address ?? null;
}
