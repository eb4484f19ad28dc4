import { X } from "lucide-react";
import type { RunRecord } from "../backend/types";
import { IconButton } from "../design/Button";
import { count } from "../design/words";
import type { Conversation } from "./conversation";
import { openChat } from "./draft";
import { withdraw } from "./store";
import "./Queue.css";

/** The messages that were sent during a turn. */
export function Queue({ queue, current }: Conversation) {
  if (queue.length === 0) return null;
  return (
    <section className="chat-queue" aria-label="Queued messages">
      <h3 className="overline" aria-live="polite">
        {queue.length} queued{current?.hold && ", until you decide about the change above"}
      </h3>
      <ul>
        {queue.map((turn) => (
          <QueuedMessage key={turn.id} turn={turn} />
        ))}
      </ul>
    </section>
  );
}

function QueuedMessage({ turn }: { turn: RunRecord }) {
  const { request, images } = turn.spec;
  return (
    <li>
      <span className="truncated spacer">{request}</span>
      {images.length > 0 && <span className="count">{count(images.length, "picture")}</span>}
      <IconButton
        icon={X}
        label="Withdraw"
        aria-description={turn.title}
        onClick={() => withdraw(turn).then(openChat)}
      />
    </li>
  );
}
