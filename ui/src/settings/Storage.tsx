import { type ReactNode, useState } from "react";
import { backend } from "../backend/commands";
import { asApiError } from "../backend/errors";
import type { ApiError, Space } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Button } from "../design/Button";
import { ProblemNote } from "../design/Problem";
import { fileSize } from "../design/words";
import { SettingRow } from "./SettingRow";

const total = (space: Space) => space.store + space.shadows;

/** `children` are the settings that concern storage. */
export function Storage({ children }: { children: ReactNode }) {
  const measured = useAnswer(backend.space);
  const [cleanUp, setCleanUp] = useState<{ left?: Space; freed?: number; error?: ApiError }>({});
  const space = cleanUp.left ?? measured.value;
  const error = cleanUp.error ?? measured.error;

  async function freeUp(before: Space) {
    try {
      const left = await backend.gc();
      setCleanUp({ left, freed: total(before) - total(left) });
    } catch (thrown) {
      setCleanUp({ error: asApiError(thrown) });
    }
  }

  return (
    <section className="settings-section" aria-label="Storage">
      <h3 className="overline">Storage</h3>
      {children}
      <SettingRow
        label={space ? `${fileSize(total(space))} used` : "Measuring…"}
        note={
          space
            ? `History ${fileSize(space.store)} · Working copies ${fileSize(space.shadows)}`
            : "History and working copies"
        }
      >
        <span className="quiet" role="status">
          {cleanUp.freed !== undefined &&
            (cleanUp.freed > 0 ? `Freed ${fileSize(cleanUp.freed)}` : "Nothing to free")}
        </span>
        <Button look="outlined" disabled={!space} onClick={() => space && freeUp(space)}>
          Free up space
        </Button>
      </SettingRow>
      {error && <ProblemNote error={error} />}
    </section>
  );
}
