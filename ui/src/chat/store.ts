// Sending messages and taking them back, and which chat is shown.

import { useCallback, useMemo } from "react";
import { create } from "zustand";
import { backend } from "../backend/commands";
import type { ChatId, RunId, RunRecord } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { usePreview } from "../canvas/store";
import { addRun, useRuns } from "../jobs/runs";
import { pickedElement } from "../pick/store";
import { showError } from "../toast/store";
import { arrange } from "./conversation";
import { addToDraft, changeDraft, currentDraft, currentRoot, isBlank } from "./draft";

/** Rises with each message that is sent from the composer. */
export const useSent = create(() => ({ amount: 0 }));

let sending = Promise.resolve();

/** By project, the chat that messages have gone to since the person last chose one. */
const visits = new Map<string, { chat: ChatId | null }>();

const sentFromHere = new Set<RunId>();
const withdrawn = new Set<RunId>();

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
  visits.delete(currentRoot());
  changeDraft({ chat });
}

/** Turns to where the talk is, unless that would send a half-written message to another chat. */
function followChat(chat: ChatId | null) {
  if (chat && isBlank(currentDraft())) changeDraft({ chat });
}

/** Follows a turn that was queued elsewhere, which is known only once the messages from here have their ids. */
export async function followTurn({ id, project, spec }: RunRecord) {
  await sending;
  if (project === currentRoot() && !sentFromHere.has(id)) followChat(spec.chat);
}

export function followLatestChat() {
  const root = currentRoot();
  backend.chats().then(([latest]) => root === currentRoot() && followChat(latest?.id ?? null), showError);
}

export function sendDraft() {
  const [message, root, { page }] = [currentDraft(), currentRoot(), usePreview.getState()];
  if (isBlank(message)) return;
  const element = pickedElement();
  changeDraft({ text: "", images: [] });
  useSent.setState(({ amount }) => ({ amount: amount + 1 }));
  const visit = visits.get(root) ?? { chat: null };
  visits.set(root, visit);
  // One goes at a time, so that a quick second message joins the chat that the first one starts.
  sending = sending.then(async () => {
    try {
      const chat = message.chat ?? visit.chat;
      const turn = await backend.chat(chat, message.text.trim(), message.images, page, element);
      sentFromHere.add(turn.id);
      visit.chat = turn.spec.chat;
      if (visits.get(root) === visit) changeDraft({ chat: visit.chat }, root);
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
export async function withdraw({ id, project, spec }: RunRecord) {
  if (withdrawn.has(id)) return;
  withdrawn.add(id);
  try {
    await backend.cancel(id);
    addToDraft({ text: spec.request ?? "", images: spec.images }, project);
  } catch (thrown) {
    withdrawn.delete(id);
    showError(thrown);
  }
}
