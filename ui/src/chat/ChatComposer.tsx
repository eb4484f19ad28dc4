import { ArrowUp, ImagePlus, Square, X } from "lucide-react";
import { type ChangeEvent, useEffect, useRef } from "react";
import type { ImageId, RunRecord } from "../backend/types";
import { Button, IconButton } from "../design/Button";
import { MessageField } from "../design/MessageField";
import { Spinner } from "../design/Spinner";
import { commandKey } from "../design/words";
import { isActive } from "../jobs/overview";
import { PickedChip } from "../pick/ElementChip";
import { changeDraft, isBlank, openChat, useChatCall, useDraft } from "./draft";
import { attachPictures, pastePictures, useArriving } from "./pictures";
import { sendDraft, stopTurn, withdraw } from "./store";
import { Thumbnail } from "./Thumbnail";
import "./ChatComposer.css";

/** `current` is the turn that a new message would queue behind. */
export function ChatComposer({ current }: { current: RunRecord | undefined }) {
  const draft = useDraft((whole) => whole);
  const isReading = useArriving(({ amount }) => amount > 0);
  const { isCalled } = useChatCall();
  const field = useRef<HTMLTextAreaElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const canSend = !isBlank(draft) && !isReading;

  useEffect(() => {
    if (!isCalled) return;
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
    useChatCall.setState({ isCalled: false });
  }, [isCalled]);

  function send() {
    if (canSend) sendDraft();
    field.current?.focus();
  }

  function choose({ target }: ChangeEvent<HTMLInputElement>) {
    attachPictures([...(target.files ?? [])]);
    // Otherwise the same file could not be chosen again.
    target.value = "";
  }

  return (
    <div className="chat-composer">
      <PickedChip />
      {(draft.images.length > 0 || isReading) && <Attachments images={draft.images} isReading={isReading} />}
      <MessageField
        ref={field}
        aria-label="Message"
        placeholder={current ? "Queue a message…" : "Ask anything…"}
        value={draft.text}
        onChange={(event) => changeDraft({ text: event.target.value })}
        onPaste={pastePictures}
        onSend={send}
      />
      <div className="chat-composer-row">
        <IconButton icon={ImagePlus} label="Add pictures" onClick={() => chooser.current?.click()} />
        <input
          ref={chooser}
          hidden
          multiple
          type="file"
          accept=".png,.jpg,.jpeg,.gif,.webp"
          onChange={choose}
        />
        <span className="spacer" />
        <kbd className="chat-shortcut">{commandKey("L")}</kbd>
        {current && isActive(current) && <StopButton turn={current} />}
        <Button
          className="chat-send"
          look="primary"
          aria-label="Send message"
          disabled={!canSend}
          onClick={send}
        >
          <ArrowUp />
        </Button>
      </div>
    </div>
  );
}

function Attachments({ images, isReading }: { images: ImageId[]; isReading: boolean }) {
  function remove(id: ImageId) {
    changeDraft({ images: images.filter((other) => other !== id) });
    openChat();
  }

  return (
    <ul className="chat-attachments" aria-label="Pictures">
      {images.map((id, place) => (
        <li key={id}>
          <Thumbnail id={id} />
          <Button
            className="chat-detach"
            aria-label={`Remove picture ${place + 1}`}
            onClick={() => remove(id)}
          >
            <X />
          </Button>
        </li>
      ))}
      {isReading && (
        <li className="thumbnail" aria-label="Reading a picture">
          <Spinner />
        </li>
      )}
    </ul>
  );
}

function StopButton({ turn }: { turn: RunRecord }) {
  function stop() {
    openChat();
    return turn.status === "queued" ? withdraw(turn) : stopTurn(turn);
  }

  return (
    <Button
      className="chat-stop"
      look="outlined"
      disabled={turn.cancelling || turn.status === "applying"}
      onClick={stop}
    >
      <Square />
      Stop
    </Button>
  );
}
