// A held result's knobs. A turned value shows at once, and goes to the backend once it rests.

import { useCallback, useMemo, useRef, useState } from "react";
import { backend } from "../backend/commands";
import type { Knob, KnobValue, RunId } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { showError } from "../toast/store";
import { REST_MS } from "../tweaks/store";

export function useHeldKnobs(id: RunId, revision: number) {
  // biome-ignore lint/correctness/useExhaustiveDependencies: The knobs are read from the files of that revision.
  const { value: read, error } = useAnswer(useCallback(() => backend.heldKnobs(id), [id, revision]));
  const [turned, setTurned] = useState<ReadonlyMap<string, KnobValue>>(new Map());
  const unsent = useRef(new Map<string, KnobValue>());
  const accepted = useRef(new Map<string, KnobValue>());
  const sending = useRef(Promise.resolve(true));
  const timer = useRef<number>(undefined);

  const knobs = useMemo(
    () =>
      read?.map((knob) => {
        const value = turned.get(knob.name) ?? knob.draft;
        return { ...knob, draft: value === knob.value ? null : value };
      }),
    [read, turned],
  );

  function turn({ name }: Knob, value: KnobValue) {
    setTurned((earlier) => new Map(earlier).set(name, value));
    unsent.current.set(name, value);
    clearTimeout(timer.current);
    timer.current = setTimeout(settle, REST_MS);
  }

  /** Resolves once the backend has every turn so far, to whether it took them. */
  function settle(): Promise<boolean> {
    sending.current = sending.current.then(send);
    return sending.current;
  }

  async function send() {
    try {
      for (const [name, value] of unsent.current) {
        unsent.current.delete(name);
        await backend.setHeldDraft(id, name, value);
        accepted.current.set(name, value);
      }
      return true;
    } catch (thrown) {
      // The page must never show a value that Keep would not write.
      showError(thrown);
      setTurned(new Map([...accepted.current, ...unsent.current]));
      return false;
    }
  }

  return { knobs, error, turn, settle };
}
