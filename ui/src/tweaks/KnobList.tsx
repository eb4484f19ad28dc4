import { SlidersHorizontal } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { Empty } from "../design/Empty";
import { ProblemNote } from "../design/Problem";
import { usePick } from "../pick/store";
import { byGroup } from "./groups";
import { KnobRow } from "./KnobRow";
import { knobsDriving, PickedKnobs } from "./PickedKnobs";
import { markFresh, settle, useTweaks } from "./store";
import { useTokens } from "./tokens/store";
import { TokenList } from "./tokens/TokenList";
import { isToken } from "./tokens/text";
import "./KnobList.css";

const HIGHLIGHT_MS = 3000;

export function KnobList() {
  const knobs = useTweaks((state) => state.knobs);
  const problems = useTweaks((state) => state.problems);
  const fresh = useTweaks((state) => state.fresh);
  const measures = useTokens((state) => state.measures);
  const tokens = useMemo(() => knobs?.filter(isToken) ?? [], [knobs]);
  const picked = usePick((state) => state.element?.facts.selector);
  const properties = usePick((state) => state.properties);
  const foremost = useMemo(() => knobsDriving(properties, knobs ?? []), [properties, knobs]);
  const list = useRef<HTMLDivElement>(null);
  const hasFresh = knobs?.some((knob) => fresh.includes(knob.name));

  useEffect(() => {
    if (picked) list.current?.scrollTo({ top: 0 });
  }, [picked]);

  useEffect(() => {
    if (!hasFresh || fresh.length === 0) return;
    // Going from the last to the first shows as many as fit, and always the first.
    const rows = Array.from(list.current?.querySelectorAll("[data-fresh]") ?? []);
    for (const row of rows.reverse()) row.scrollIntoView({ block: "nearest" });
    const timer = setTimeout(() => markFresh([]), HIGHLIGHT_MS);
    return () => clearTimeout(timer);
  }, [hasFresh, fresh]);

  if (!knobs) return null;
  const declared = knobs.filter((knob) => !isToken(knob) && !foremost.includes(knob));
  const hasTokens = tokens.some(({ name }) => measures?.effects.has(name) ?? true);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: It only notices that a control inside was let go.
    <div
      ref={list}
      className="knob-list"
      onPointerUp={settle}
      onKeyUp={settle}
      onClick={settle}
      onBlur={settle}
    >
      {picked && <PickedKnobs knobs={foremost} fresh={fresh} measures={measures} />}
      {!picked && declared.length === 0 && !hasTokens && problems.length === 0 && (
        <Empty icon={SlidersHorizontal} title="No knobs on this page yet">
          Press Ideas for a few to play with, or describe what you would like to adjust.
        </Empty>
      )}
      {byGroup(declared).map(([group, members]) => (
        <section key={group} className="knob-group" aria-label={group || undefined}>
          {group && <h2 className="overline truncated">{group}</h2>}
          {members.map((knob) => (
            <KnobRow key={knob.name} knob={knob} isFresh={fresh.includes(knob.name)} />
          ))}
        </section>
      ))}
      {[...new Map(problems.map((problem) => [problem.message, problem]))].map(([message, problem]) => (
        <ProblemNote key={message} error={problem} tone="warning" />
      ))}
      {hasTokens && !measures && <p className="token-none quiet">Waiting for the page to load…</p>}
      {hasTokens && measures && <TokenList knobs={tokens} measures={measures} shownAbove={foremost} />}
    </div>
  );
}
