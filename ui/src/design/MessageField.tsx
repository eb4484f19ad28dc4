import type { ComponentProps, KeyboardEvent } from "react";
import "./MessageField.css";

type MessageFieldProps = ComponentProps<"textarea"> & { value: string; onSend: () => void };

/** WebKit ends a composition before the Enter that confirms it, which then has only this code to show for it. */
const INPUT_METHOD_KEY = 229;

/** Text that grows as it is typed. Enter sends it, and Shift+Enter breaks the line. */
export function MessageField({ onSend, ...field }: MessageFieldProps) {
  function pressKey(event: KeyboardEvent) {
    const isComposing = event.nativeEvent.isComposing || event.keyCode === INPUT_METHOD_KEY;
    if (event.key !== "Enter" || event.shiftKey || isComposing) return;
    event.preventDefault();
    onSend();
  }

  return (
    <div className="message-field" data-text={field.value}>
      <textarea rows={1} onKeyDown={pressKey} {...field} />
    </div>
  );
}
