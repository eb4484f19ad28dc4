import { type ComponentProps, type KeyboardEvent, useRef, useState } from "react";
import { shortcutFor } from "../../bridge/keys";

type TextFieldProps = Omit<ComponentProps<"input">, "value"> & {
  value: string;
  /** Text that this does not turn into a new `value` snaps back. */
  onCommit: (text: string) => void;
  /** Called for the up and down arrows, with the text as it stands. */
  onArrow?: (text: string, event: KeyboardEvent) => void;
};

/** A field whose text counts once it is finished: on Enter, on Save or on leaving. Escape takes it back. */
export function TextField({ value, onCommit, onArrow, ...rest }: TextFieldProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const isFirstClick = useRef(false);

  function commit() {
    if (typed !== null && typed !== value) onCommit(typed);
    setTyped(null);
  }

  return (
    <input
      type="text"
      spellCheck={false}
      autoComplete="off"
      value={typed ?? value}
      data-takes-escape={typed !== null || undefined}
      onChange={(event) => setTyped(event.target.value)}
      onFocus={(event) => event.target.select()}
      // WebKit drops that selection when the click that brought the focus ends.
      onMouseDown={(event) => (isFirstClick.current = event.currentTarget !== document.activeElement)}
      onMouseUp={(event) => {
        if (!isFirstClick.current) return;
        event.preventDefault();
        event.currentTarget.select();
      }}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter" || shortcutFor(event, true) === "save") commit();
        else if (event.key === "Escape") setTyped(null);
        else if (onArrow && (event.key === "ArrowUp" || event.key === "ArrowDown")) {
          onArrow(typed ?? value, event);
          setTyped(null);
        }
      }}
      {...rest}
    />
  );
}
