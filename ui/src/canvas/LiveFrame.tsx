import { useEffect, useEffectEvent, useRef } from "react";
import type { FrameGroup, FrameListener } from "./frameGroup";
import "./Preview.css";

/** Without `allow-top-navigation`, a link in the page cannot replace the window. */
export const SANDBOX = "allow-scripts allow-same-origin allow-forms";

type LiveFrameProps = { group: FrameGroup; origin: string; title: string; onMessage: FrameListener };

/** The group's page as `origin` serves it. It fills its parent. */
export function LiveFrame({ group, origin, title, onMessage }: LiveFrameProps) {
  const frame = useRef<HTMLIFrameElement>(null);
  const hear = useEffectEvent(onMessage);
  useEffect(() => (frame.current ? group.join(frame.current, origin, hear) : undefined), [group, origin]);
  return <iframe ref={frame} className="preview live-frame" title={title} sandbox={SANDBOX} />;
}
