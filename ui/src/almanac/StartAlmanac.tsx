import { BookOpen } from "lucide-react";
import { useState } from "react";
import { backend } from "../backend/commands";
import { Button } from "../design/Button";
import { Empty } from "../design/Empty";
import { MessageField } from "../design/MessageField";
import { queueJob } from "../jobs/store";

export function StartAlmanac() {
  const [guidance, setGuidance] = useState("");
  const start = () => queueJob(() => backend.startAlmanac(guidance));
  const form = (
    <div className="almanac-start">
      <div className="almanac-field field">
        <MessageField
          aria-label="Guidance"
          placeholder="Anything to dwell on? (optional)"
          value={guidance}
          onChange={(event) => setGuidance(event.target.value)}
          onSend={start}
        />
      </div>
      <Button look="primary" onClick={start}>
        Write the almanac
      </Button>
    </div>
  );
  return (
    <Empty icon={BookOpen} title="A memory for this design" action={form}>
      An agent writes a few pages on its tokens, components and voice into your project. Tweaks and chat read
      them, and so stay on brand.
    </Empty>
  );
}
