// The message that is being written, and the chat that it is for. Each project has one, which outlives a reload.

import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { ChatId, ImageId } from "../backend/types";
import { useProject } from "../projects/store";

export type Message = { text: string; images: ImageId[] };

/** With no `chat`, the message starts a new one. */
export type Draft = Message & { chat: ChatId | null };

const BLANK: Draft = { text: "", images: [], chat: null };

const useDrafts = create(persist((): Record<string, Draft> => ({}), { name: "chat-drafts" }));

/** Set from a call to `openChat` until the composer has taken the focus. */
export const useChatCall = create(() => ({ isCalled: false }));

/** Opens the chat with `text` in the composer, after anything that is there already. Nothing is sent. */
export function askInChat(text: string) {
  addToDraft({ text, images: [] });
  openChat();
}

export function openChat() {
  useChatCall.setState({ isCalled: true });
}

export function useDraft<T>(select: (draft: Draft) => T): T {
  const root = useProject(({ project }) => project?.root ?? "");
  return useDrafts((drafts) => select(drafts[root] ?? BLANK));
}

export function currentDraft(root = currentRoot()): Draft {
  return useDrafts.getState()[root] ?? BLANK;
}

/** Whoever has awaited something names the project that it began in, since another may be open by now. */
export function changeDraft(change: Partial<Draft>, root = currentRoot()) {
  useDrafts.setState({ [root]: { ...currentDraft(root), ...change } });
}

export function addToDraft(added: Message, root = currentRoot()) {
  const { text, images } = currentDraft(root);
  const joined = text.trim() && added.text ? `${text.trimEnd()}\n\n${added.text}` : added.text || text;
  changeDraft({ text: joined, images: [...new Set([...images, ...added.images])] }, root);
}

export function isBlank({ text, images }: Message): boolean {
  return text.trim() === "" && images.length === 0;
}

export function currentRoot(): string {
  return useProject.getState().project?.root ?? "";
}
