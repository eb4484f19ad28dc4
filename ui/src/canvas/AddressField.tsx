import * as Popover from "@radix-ui/react-popover";
import { Check, CornerDownLeft } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from "react";
import { backend } from "../backend/commands";
import type { OpenProject, Route } from "../backend/types";
import { showError, showToast } from "../toast/store";
import { matching, readable, typedUrl } from "./addresses";
import { goTo, reloadPage, usePreview } from "./store";
import "../design/Menu.css";
import "./AddressField.css";

/** `text` is `null` until something is typed, and `place` is -1 while no suggestion is chosen. */
type Editing = { text: string | null; place: number };

const UNTOUCHED: Editing = { text: null, place: -1 };
const prevent = (event: { preventDefault: () => void }) => event.preventDefault();

/** Shows where the preview is, and offers the project's pages. `children` sit at its end. */
export function AddressField({ project, children }: { project: OpenProject; children: ReactNode }) {
  const address = usePreview((state) => state.address);
  const [editing, setEditing] = useState<Editing | null>(null);
  const input = useRef<HTMLInputElement>(null);
  const listId = useId();
  const { text, place } = editing ?? UNTOUCHED;
  const routes = editing ? matching(project.routes, text ?? "") : [];

  function type(text: string) {
    // What starts as an address does is taken at its word. Anything else is a search.
    setEditing({ text, place: /^([/?#]|$)/.test(text) ? -1 : 0 });
  }

  function visit(target: string) {
    input.current?.blur();
    if (target === address) reloadPage();
    else goTo(target);
  }

  function submit() {
    const chosen = routes[place]?.address ?? (text?.trim() ? undefined : address);
    if (chosen) return visit(chosen);
    const url = typedUrl(text ?? "", project.origin + address);
    if (!url) return showToast({ kind: "note", text: "That is not an address. Try one such as /pricing." });
    if (url.origin === project.origin) return visit(url.pathname + url.search + url.hash);
    input.current?.blur();
    const open = { label: "Open in browser", run: () => backend.openInBrowser(url.href).catch(showError) };
    showToast({ kind: "note", text: `${url.host} is not this project’s preview`, actions: [open] });
  }

  function press(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter") submit();
    else if (event.key === "Escape") input.current?.blur();
    else if (event.key === "ArrowDown")
      setEditing({ text, place: place + 1 < routes.length ? place + 1 : 0 });
    else if (event.key === "ArrowUp") setEditing({ text, place: (place > 0 ? place : routes.length) - 1 });
    else return;
    event.preventDefault();
  }

  return (
    <Popover.Root open={editing !== null}>
      <Popover.Anchor className="address field">
        <input
          ref={input}
          role="combobox"
          aria-label="Page address"
          aria-autocomplete="list"
          aria-expanded={editing !== null}
          aria-controls={listId}
          aria-activedescendant={routes[place] && listId + place}
          spellCheck={false}
          autoComplete="off"
          disabled={address === null}
          placeholder={address === null ? "" : "Find a page or type an address"}
          value={text ?? readable(address ?? "")}
          onChange={(event) => type(event.target.value)}
          onKeyDown={press}
          onBlur={() => setEditing(null)}
          onFocus={({ target }) => {
            setEditing(UNTOUCHED);
            target.select();
            backend.refreshRoutes().catch(showError);
          }}
          // The first click selects everything, which the browser's placing of the caret would undo.
          onMouseDown={(event) => {
            if (editing) return;
            event.preventDefault();
            event.currentTarget.focus();
          }}
        />
        {children}
      </Popover.Anchor>
      <Popover.Portal>
        <Popover.Content
          id={listId}
          role="listbox"
          aria-label="Pages"
          className="address-list menu floating"
          align="start"
          sideOffset={6}
          collisionPadding={8}
          onOpenAutoFocus={prevent}
          onCloseAutoFocus={prevent}
          onMouseDown={prevent}
        >
          {routes.map((route, at) => (
            <Suggestion
              key={route.address}
              id={listId + at}
              route={route}
              isChosen={at === place}
              onClick={() => visit(route.address)}
            />
          ))}
          {routes.length === 0 && (
            <p className="menu-item quiet">
              <span className="truncated spacer">{text ? `Go to ${text}` : "Type an address"}</span>
              <CornerDownLeft />
            </p>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

type SuggestionProps = { id: string; route: Route; isChosen: boolean; onClick: () => void };

function Suggestion({ id, route: { address, page }, isChosen, onClick }: SuggestionProps) {
  const isShown = usePreview((state) => state.address?.split(/[?#]/)[0] === address);
  const name = readable(address);
  return (
    <button
      ref={isChosen ? reveal : undefined}
      id={id}
      type="button"
      role="option"
      className="menu-item"
      tabIndex={-1}
      aria-selected={isChosen}
      onClick={onClick}
    >
      <span className="truncated">{name}</span>
      <span className="address-source truncated">{name !== `/${page}` && page}</span>
      {isShown && <Check />}
    </button>
  );
}

function reveal(option: HTMLElement | null) {
  option?.scrollIntoView({ block: "nearest" });
}
