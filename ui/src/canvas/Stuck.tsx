import { TimerOff } from "lucide-react";
import { askInChat } from "../chat/draft";
import { Button } from "../design/Button";
import { Empty } from "../design/Empty";
import { reloadPage, usePreview } from "./store";

const REQUEST = "This page freezes, as if a script were stuck in a loop. Find the cause and fix it.";

export function Stuck() {
  if (!usePreview((state) => state.isStuck)) return null;
  const action = (
    <div className="canvas-choices">
      <Button look="primary" onClick={() => askInChat(REQUEST)}>
        Fix this
      </Button>
      <Button look="outlined" onClick={reloadPage}>
        Load it again
      </Button>
    </div>
  );
  return (
    <div className="canvas-cover">
      <Empty icon={TimerOff} title="This page stopped responding" action={action}>
        A script seems to be stuck in a loop, so Fettle stopped the page. Your drafts and jobs are safe.
      </Empty>
    </div>
  );
}
