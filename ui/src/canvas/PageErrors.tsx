import * as Popover from "@radix-ui/react-popover";
import { CircleAlert } from "lucide-react";
import { useEffect, useRef } from "react";
import { MOST_ERRORS, type PageError } from "../../bridge/protocol";
import { askInChat } from "../chat/draft";
import { Button } from "../design/Button";
import { focusPanel } from "../design/panels";
import { count } from "../design/words";
import { fixRequest } from "./fixRequest";
import { usePreview } from "./store";
import "./PageErrors.css";

export function PageErrors() {
  const errors = usePreview((state) => state.errors);
  const isForChat = useRef(false);
  const close = useRef<HTMLButtonElement>(null);

  // A click in the page never reaches this document, which only loses the focus.
  useEffect(() => {
    const dismiss = () => close.current?.click();
    window.addEventListener("blur", dismiss);
    return () => window.removeEventListener("blur", dismiss);
  }, []);

  function fix(chosen: PageError[]) {
    isForChat.current = true;
    askInChat(fixRequest(chosen));
  }

  function leaveFocusToChat(event: Event) {
    if (isForChat.current) event.preventDefault();
    isForChat.current = false;
  }

  if (errors.length === 0) return null;
  const title = `${errors.length === MOST_ERRORS ? "The first " : ""}${count(errors.length, "error")}`;
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button className="errors-count figures" aria-label={`${title} on this page`}>
          <CircleAlert />
          {errors.length}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="errors floating"
          aria-label="Errors on this page"
          sideOffset={18}
          collisionPadding={8}
          onOpenAutoFocus={focusPanel}
          onCloseAutoFocus={leaveFocusToChat}
        >
          <Popover.Close ref={close} hidden />
          <header className="errors-heading">
            <h2 className="strong spacer">{title} on this page</h2>
            {errors.length > 1 && <FixButton label="Fix all" onFix={() => fix(errors)} />}
          </header>
          <ul>
            {errors.map((error) => (
              <li key={error.message + error.place}>
                <div className="errors-text selectable">
                  <p>{error.message}</p>
                  <p className="figures truncated">
                    {[error.place, error.times > 1 && `${error.times} times`].filter(Boolean).join(" · ")}
                  </p>
                </div>
                <FixButton label="Fix this" look="outlined" onFix={() => fix([error])} />
              </li>
            ))}
          </ul>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function FixButton({ label, look, onFix }: { label: string; look?: "outlined"; onFix: () => void }) {
  return (
    <Popover.Close asChild>
      <Button look={look} onClick={onFix}>
        {label}
      </Button>
    </Popover.Close>
  );
}
