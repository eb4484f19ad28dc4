import { useEffect } from "react";
import { backend } from "../backend/commands";
import type { ChatId } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Menu, MenuChoices } from "../design/Menu";
import { useNow } from "../design/useNow";
import { ago } from "../design/words";
import { useRuns } from "../jobs/runs";
import { showChat } from "./store";

/** Names the chat that is shown, and lists the project's others. */
export function ChatMenu({ chat }: { chat: ChatId | null }) {
  const { value: chats = [], refresh } = useAnswer(backend.chats);
  const now = useNow(30_000);
  useEffect(
    () => useRuns.subscribe(({ runs }, before) => runs.size !== before.runs.size && refresh()),
    [refresh],
  );
  if (chats.length === 0) return null;

  const byId = new Map(chats.map((each) => [each.id, each]));
  const title = byId.get(chat ?? "")?.title ?? "New chat";
  const describe = (id: ChatId) => (
    <>
      <span className="truncated spacer">{byId.get(id)?.title}</span>
      <span className="chat-age">{ago(byId.get(id)?.at ?? now, now)}</span>
    </>
  );
  return (
    <Menu label={`Chats: ${title}`} title={<span className="truncated">{title}</span>}>
      <MenuChoices choices={[...byId.keys()]} chosen={chat ?? ""} onChoose={showChat} describe={describe} />
    </Menu>
  );
}
