import { SquarePen } from "lucide-react";
import type { RunId } from "../backend/types";
import { IconButton } from "../design/Button";
import { ProblemNote } from "../design/Problem";
import { ChatComposer } from "./ChatComposer";
import { ChatMenu } from "./ChatMenu";
import { openChat, useDraft } from "./draft";
import { Invitation } from "./Invitation";
import { Queue } from "./Queue";
import { showChat, useConversation } from "./store";
import { TurnList } from "./TurnList";
import "./ChatPanel.css";

/** `onViewSteps` shows a turn's whole transcript. */
export function ChatPanel({ onViewSteps }: { onViewSteps: (id: RunId) => void }) {
  const chat = useDraft((draft) => draft.chat);
  const { conversation, error } = useConversation(chat);
  const turns = conversation?.turns;

  function startChat() {
    showChat(null);
    openChat();
  }

  return (
    <div className="chat">
      <header className="chat-header">
        <ChatMenu chat={chat} />
        <IconButton icon={SquarePen} label="New chat" disabled={chat === null} onClick={startChat} />
      </header>
      <div className="chat-body">
        {error && <ProblemNote error={error} />}
        {turns?.length === 0 && <Invitation />}
        {turns && turns.length > 0 && <TurnList key={chat} turns={turns} onViewSteps={onViewSteps} />}
      </div>
      {conversation && <Queue {...conversation} />}
      <ChatComposer current={conversation?.current} />
    </div>
  );
}
