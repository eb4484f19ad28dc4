import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "./Button";
import { focusPanel, leaveEscapeToField } from "./panels";
import "./Dialog.css";

type DialogProps = { title: string; isAlert?: boolean; onClose: () => void; children: ReactNode };

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, isAlert = false, onClose, children }: DialogProps) {
  const [opener] = useState(document.activeElement);

  function close() {
    // A field counts its text when it loses the focus, which being removed does not tell it.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    onClose();
  }

  return (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-scrim">
          <Radix.Content
            className="dialog floating"
            role={isAlert ? "alertdialog" : "dialog"}
            aria-describedby={undefined}
            onOpenAutoFocus={focusPanel}
            onEscapeKeyDown={leaveEscapeToField}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          >
            <header className="dialog-header">
              <Radix.Title className="dialog-title">{title}</Radix.Title>
              <Button className="icon-button" aria-label="Close" onClick={close}>
                <X />
              </Button>
            </header>
            <div className="dialog-body">{children}</div>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
