import { type PointerEvent, type ReactNode, useRef } from "react";
import { setWidth, useRoom, useWidth } from "./width";
import "./Stage.css";

/** The room for a handle at each side of a page that does not fill the canvas. */
const MARGIN = 20;

/**
 * Lays out a frame at the chosen width, scaled down where that does not fit. The frame itself is never remade.
 * `overlay` lies over it, and is not scaled.
 */
export function Stage({ children, overlay }: { children: ReactNode; overlay: ReactNode }) {
  const { width } = useWidth();
  const { room } = useRoom();
  const shown = width === null ? room : Math.min(width, room - 2 * MARGIN);
  const scale = width === null || room === 0 ? 1 : shown / width;
  return (
    <div ref={measure} className="stage" data-framed={width !== null || undefined}>
      <div className="stage-page" style={{ width: width === null ? "100%" : shown }}>
        <div
          className="stage-sheet"
          style={scale < 1 ? { width: `${100 / scale}%`, height: `${100 / scale}%`, scale } : undefined}
        >
          {children}
        </div>
        {overlay}
        <Handle side={-1} shown={shown} room={room} />
        {width !== null && <Handle side={1} shown={shown} room={room} />}
        {width !== null && (
          <p className="stage-size figures">
            {width} px{scale < 1 && ` · ${Math.round(scale * 100)}%`}
          </p>
        )}
      </div>
    </div>
  );
}

/** It is for the pointer alone: the keyboard has the field in the top bar. */
function Handle({ side, shown, room }: { side: -1 | 1; shown: number; room: number }) {
  const start = useRef({ x: 0, shown });

  function grab(event: PointerEvent) {
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    start.current = { x: event.clientX, shown };
  }

  function drag({ currentTarget, pointerId, clientX }: PointerEvent) {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    // The page stays centred, so both edges move.
    const wanted = start.current.shown + 2 * side * (clientX - start.current.x);
    setWidth(Math.min(wanted, room - 2 * MARGIN));
  }

  return (
    <div
      className="stage-handle"
      aria-hidden
      data-side={side < 0 ? "left" : "right"}
      onPointerDown={grab}
      onPointerMove={drag}
      onDoubleClick={() => setWidth(null)}
    />
  );
}

function measure(stage: HTMLDivElement) {
  const update = () => useRoom.setState({ room: stage.clientWidth });
  const observer = new ResizeObserver(update);
  observer.observe(stage);
  update();
  return () => observer.disconnect();
}
