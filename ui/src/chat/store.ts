// Sending messages and taking them back, and which chat is shown.

import { useCallback, useMemo } from "react";
import { create } from "zustand";
import { backend } from "../backend/commands";
import type { ChatId, RunRecord } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { usePreview } from "../canvas/store";
import { addRun, useRuns } from "../jobs/runs";
import { showError } from "../toast/store";
import { arrange } from "./conversation";
import { addToDraft, changeDraft, currentDraft, currentRoot, isBlank } from "./draft";

/** Rises with each message that is sent from the composer. */
export const useSent = create(() => ({ amount: 0 }));

let sending = Promise.resolve();

/** The turns of a chat, live. `undefined` until they have been read. */
export function useConversation(chat: ChatId | null) {
  const { value: read, error } = useAnswer(
    useCallback(async () => ({ chat, turns: chat ? await backend.chatTurns(chat) : [] }), [chat]),
  );
  const runs = useRuns((state) => state.runs);
  const conversation = useMemo(() => {
    const live = [...runs.values()].filter((run) => chat !== null && run.spec.chat === chat);
    return read?.chat === chat ? arrange([...read.turns, ...live]) : undefined;
  }, [chat, read, runs]);
  return { conversation, error };
}

export function showChat(chat: ChatId | null) {
  changeDraft({ chat });
}

/** Turns to where the talk is, unless that would send a half-written message to another chat. */
export function followChat(chat: ChatId | null) {
  if (chat && isBlank(currentDraft())) showChat(chat);
}

export function followLatestChat() {
  const root = currentRoot();
  backend.chats().then(([latest]) => root === currentRoot() && followChat(latest?.id ?? null), showError);
}

export function sendDraft() {
  const [message, root, { page }] = [currentDraft(), currentRoot(), usePreview.getState()];
  if (isBlank(message)) return;
  changeDraft({ text: "", images: [] });
  useSent.setState(({ amount }) => ({ amount: amount + 1 }));
  // One goes at a time, so that a quick second message joins the chat that the first one starts.
  sending = sending.then(async () => {
    try {
      const chat = message.chat ?? currentDraft(root).chat;
      const turn = await backend.chat(chat, message.text.trim(), message.images, page);
      changeDraft({ chat: turn.spec.chat }, root);
      addRun(turn);
    } catch (thrown) {
      addToDraft(message, root);
      showError(thrown);
    }
  });
}

export function stopTurn({ id }: RunRecord) {
  return backend.cancel(id).catch(showError);
}

/** The message goes back to the composer. */
export function withdraw({ id, project, spec }: RunRecord) {
  const restore = () => addToDraft({ text: spec.request ?? "", images: spec.images }, project);
  return backend.cancel(id).then(restore, showError);
}
