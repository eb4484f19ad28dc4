import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import type { Setting, ToPage } from "../../bridge/protocol";
import type { Knob } from "../backend/types";
import type { FrameListener } from "../canvas/frameGroup";
import { LiveFrame } from "../canvas/LiveFrame";
import { useRoom, useWidth } from "../canvas/width";
import { settingOf, useTweaks } from "../tweaks/store";
import type { Place } from "./Options";

type OptionPageProps = { place: Place; origin: string; knobs?: Knob[] | undefined };

/** A page that is laid out at the preview's width and scaled to its place, with its knobs turned. */
export function OptionPage({ place, origin, knobs }: OptionPageProps) {
  const { room } = useRoom();
  const width = useWidth().width ?? room;
  const [shown, setShown] = useState(0);
  const scale = Math.min(1, shown / width) || 1;
  const settings = useSettings(knobs);
  const send = useRef<(message: ToPage) => void>(undefined);
  useEffect(() => send.current?.({ type: "set", settings }), [settings]);

  const measure = useCallback((fitting: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setShown(fitting.clientWidth));
    observer.observe(fitting);
    return () => observer.disconnect();
  }, []);

  const hear: FrameListener = (message, reply) => {
    send.current = reply;
    if (message.type === "arrived" || message.type === "declared") reply({ type: "set", settings });
    if (message.type === "escape") place.onEscape();
  };

  return (
    <div ref={measure} className="option-fitting" style={{ maxWidth: width }}>
      <div className="stage-sheet" style={{ width, height: `${100 / scale}%`, scale }}>
        <LiveFrame group={place.group} origin={origin} title={place.name} onMessage={hear} />
      </div>
    </div>
  );
}

/** The preview's drafts outlive a Keep, so they show on every page, under the result's own knobs. */
function useSettings(own: Knob[] | undefined): Setting[] {
  const knobs = useTweaks((state) => state.knobs);
  const drafts = useTweaks((state) => state.drafts);
  return useMemo(() => {
    const others = knobs?.filter(({ name }) => !own?.some((knob) => knob.name === name)) ?? [];
    return [
      ...others.map((knob) => settingOf(knob, drafts.get(knob.name) ?? knob.value)),
      ...(own ?? []).map((knob) => settingOf(knob, knob.draft ?? knob.value)),
    ];
  }, [own, knobs, drafts]);
}
