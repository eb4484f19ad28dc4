import { useVirtualizer, type VirtualItem } from "@tanstack/react-virtual";
import { useEffect, useRef } from "react";
import type { RunId, RunRecord } from "../backend/types";
import { LatestButton } from "../transcript/Transcript";
import { useSteps } from "../transcript/useSteps";
import { useStickyEnd } from "../transcript/useStickyEnd";
import { useSent } from "./store";
import { Turn } from "./Turn";

const USUAL_HEIGHT = 220;

type TurnListProps = { turns: RunRecord[]; onViewSteps: (id: RunId) => void };

/** Only the turns near the view are drawn, and only they hold steps. */
export function TurnList({ turns, onViewSteps }: TurnListProps) {
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: turns.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => USUAL_HEIGHT,
    initialOffset: turns.length * USUAL_HEIGHT,
    overscan: 2,
    paddingEnd: 12,
  });
  const { isStuck, stick, holdStill } = useStickyEnd(scroller, list);

  // Whoever has just sent a message wants to see it, wherever they had scrolled to.
  useEffect(() => useSent.subscribe(stick), [stick]);

  return (
    <div className="transcript">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <section ref={scroller} className="virtual-list" aria-label="Conversation" tabIndex={0}>
        <ul className="virtual-rows" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map((row) => {
            const turn = turns[row.index];
            const shared = { row, measure: list.measureElement, onUnfold: holdStill, onViewSteps };
            return turn && <TurnRow key={turn.id} turn={turn} {...shared} />;
          })}
        </ul>
      </section>
      {!isStuck && <LatestButton onClick={stick} />}
    </div>
  );
}

type TurnRowProps = {
  turn: RunRecord;
  row: VirtualItem;
  measure: (element: Element | null) => void;
  onUnfold: () => void;
  onViewSteps: (id: RunId) => void;
};

function TurnRow({ turn, row, measure, ...handlers }: TurnRowProps) {
  const { follower, steps } = useSteps(turn);
  const { total, error } = steps;
  useEffect(() => {
    if (total !== null) follower.show(total, total);
  }, [follower, total]);

  // Until its steps are there a turn keeps the room that it had, so that scrolling back to it moves nothing.
  const isRead = total !== null || error !== null;
  return (
    <li
      ref={isRead ? measure : undefined}
      data-index={row.index}
      className="virtual-row"
      style={{ top: row.start }}
    >
      {isRead && <Turn turn={turn} steps={steps} {...handlers} />}
    </li>
  );
}
