import { ArrowUp, LayoutGrid, Sparkles, Zap } from "lucide-react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { ProjectPath } from "../backend/types";
import { Button, Hint } from "../design/Button";
import { MessageField } from "../design/MessageField";
import { forSession } from "../design/session";
import { JobStatusRow } from "../jobs/JobStatus";
import { requestInstantIdeas, requestTweak } from "../jobs/store";
import { PickedChip } from "../pick/ElementChip";
import { pickedElement, usePick } from "../pick/store";
import { useProject } from "../projects/store";
import { DIRECTIONS_TRIED, tryDirections } from "../variants/store";
import { BakeMenu } from "./BakeMenu";
import "./Composer.css";

/** Each project's half-written request, which outlives the popover's closing. */
const useRequests = create(persist((): Record<string, string> => ({}), forSession("requests")));

export function Composer({ page }: { page: ProjectPath }) {
  const root = useProject(({ project }) => project?.root ?? "");
  const text = useRequests((texts) => texts[root] ?? "");
  const setText = (typed: string) => useRequests.setState({ [root]: typed });
  const hasElement = usePick((state) => state.element !== null);
  const request = text.trim();

  async function ask(queue: typeof tryDirections) {
    setText("");
    if (!(await queue(page, request || null, pickedElement()))) setText(text);
  }

  const send = () => request && ask(requestTweak);

  return (
    <div className="composer">
      <PickedChip />
      <div className="composer-field field">
        <MessageField
          aria-label="Describe a tweak"
          placeholder="Describe a tweak…"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onSend={send}
        />
        <div className="composer-foot">
          <Hint
            text={`Get ${request ? "this tweak" : "Ideas"} in different directions, and compare them side by side`}
          >
            <Button className="composer-directions quiet" onClick={() => ask(tryDirections)}>
              <LayoutGrid />
              Try {DIRECTIONS_TRIED} directions
            </Button>
          </Hint>
          <Button
            className="composer-send"
            look="primary"
            aria-label="Send"
            disabled={!request}
            onClick={send}
          >
            <ArrowUp />
          </Button>
        </div>
      </div>
      <div className="composer-row">
        <Hint text={`Add a few new knobs that change the ${hasElement ? "picked element" : "design"}’s feel`}>
          {/* The second click of a double click would pay for a second job. */}
          <Button
            className="ideas"
            onClick={(event) => event.detail < 2 && requestTweak(page, null, pickedElement())}
          >
            <Sparkles />
            Ideas
          </Button>
        </Hint>
        <Hint text="Add knobs for this page’s colours, type, spacing and corners at once, with no model">
          <Button
            className="instant-ideas"
            aria-label="Instant ideas"
            onClick={(event) => event.detail < 2 && requestInstantIdeas(page)}
          >
            <Zap />
            <span>Instant ideas</span>
          </Button>
        </Hint>
        <div className="composer-status">
          <JobStatusRow />
        </div>
        <BakeMenu page={page} />
      </div>
    </div>
  );
}
