import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Check, ChevronDown, Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import "./Menu.css";

type MenuProps = { label: string; title?: ReactNode; children: ReactNode };

/** Without a title, it is the three dots at the end of a row. */
export function Menu({ label, title, children }: MenuProps) {
  return (
    <Dropdown.Root>
      <Dropdown.Trigger asChild>
        <Button className={title ? "menu-button" : "icon-button"} aria-label={label}>
          {title}
          {title ? <ChevronDown className="menu-chevron" /> : <Ellipsis />}
        </Button>
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          className="menu floating"
          align={title ? "start" : "end"}
          sideOffset={6}
          collisionPadding={8}
          loop
        >
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

type MenuItemProps = { icon: LucideIcon; onSelect: () => void; children: string };

export function MenuItem({ icon: Icon, onSelect, children }: MenuItemProps) {
  return (
    <Dropdown.Item className="menu-item" onSelect={onSelect}>
      <Icon className="quiet" />
      <span className="truncated">{children}</span>
    </Dropdown.Item>
  );
}

type MenuChoicesProps = {
  choices: string[];
  chosen: string;
  onChoose: (choice: string) => void;
  /** What stands for a choice, where that is not its own text. */
  describe?: (choice: string) => ReactNode;
};

export function MenuChoices({ choices, chosen, onChoose, describe }: MenuChoicesProps) {
  return (
    <Dropdown.RadioGroup value={chosen} onValueChange={onChoose}>
      {choices.map((choice) => (
        <Dropdown.RadioItem key={choice} className="menu-item" value={choice}>
          {describe?.(choice) ?? <span className="truncated spacer">{choice}</span>}
          {choice === chosen && <Check />}
        </Dropdown.RadioItem>
      ))}
    </Dropdown.RadioGroup>
  );
}

export function MenuSeparator() {
  return <Dropdown.Separator className="menu-separator" />;
}
