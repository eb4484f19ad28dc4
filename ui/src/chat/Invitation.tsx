import { MessageCircle, Unplug } from "lucide-react";
import { useState } from "react";
import { backend } from "../backend/commands";
import { useAnswer } from "../backend/useAnswer";
import { Button } from "../design/Button";
import { Empty } from "../design/Empty";
import { useProject } from "../projects/store";
import { SettingsDialog } from "../settings/SettingsDialog";
import { useRunners } from "../settings/useRunners";
import { askInChat } from "./draft";

const FOR_A_PAGE = [
  "What would you improve on this page?",
  "Make this page work on phones",
  "Add a dark theme",
];
const FOR_NO_PAGE = ["Build a landing page for a bakery", "Build a photographer’s portfolio"];

/** Stands in a chat that has no turn yet. */
export function Invitation() {
  const hasPage = useProject(({ project }) => Boolean(project?.routes.length));
  const [runners, settings] = [useRunners(), useAnswer(backend.settings)];
  const chosen = settings.value?.runner;
  const lacksAgent = runners.value?.every(
    ({ runner, problem }) => problem || runner === "builtin" || runner !== (chosen ?? runner),
  );

  function lookAgain() {
    runners.refresh();
    settings.refresh();
  }

  const starters = (
    <div className="chat-starters">
      {(hasPage ? FOR_A_PAGE : FOR_NO_PAGE).map((text) => (
        <Button key={text} onClick={() => askInChat(text)}>
          {text}
        </Button>
      ))}
    </div>
  );
  return lacksAgent ? (
    <Empty icon={Unplug} title="Chat needs an agent" action={<OpenSettings onClosed={lookAgain} />}>
      Set one up to ask questions and make changes in your own words.
    </Empty>
  ) : (
    <Empty icon={MessageCircle} title={hasPage ? "Ask anything" : "Describe a page"} action={starters}>
      Say what you want, or paste a picture of it. Every change can be undone.
    </Empty>
  );
}

export function OpenSettings({ onClosed }: { onClosed?: () => void }) {
  const [isOpen, setOpen] = useState(false);

  function close() {
    setOpen(false);
    onClosed?.();
  }

  return (
    <>
      <Button look="outlined" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Open Settings
      </Button>
      {isOpen && <SettingsDialog onClose={close} />}
    </>
  );
}
