import * as Tooltip from "@radix-ui/react-tooltip";
import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type MouseEvent, type ReactElement, useState } from "react";
import "./Button.css";

type ButtonProps = Omit<ComponentProps<"button">, "onClick"> & {
  look?: "plain" | "outlined" | "primary";
  /** While a returned promise is pending, further clicks are ignored. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown;
};

export function Button({ look = "plain", className = "", onClick, ...rest }: ButtonProps) {
  const [isBusy, setBusy] = useState(false);

  function click(event: MouseEvent<HTMLButtonElement>) {
    if (isBusy) return;
    const result = onClick?.(event);
    if (!(result instanceof Promise)) return;
    setBusy(true);
    result.finally(() => setBusy(false));
  }

  return (
    <button
      type="button"
      className={`button ${className}`}
      data-look={look}
      aria-busy={isBusy || undefined}
      onClick={click}
      {...rest}
    />
  );
}

type IconButtonProps = ButtonProps & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, className = "", ...rest }: IconButtonProps) {
  return (
    <Hint text={label}>
      <Button className={`icon-button ${className}`} aria-label={label} {...rest}>
        <Icon />
      </Button>
    </Hint>
  );
}

export function Hint({ text, children }: { text: string; children: ReactElement }) {
  return (
    <Tooltip.Root disableHoverableContent>
      <Tooltip.Trigger asChild>{children}</Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="hint" sideOffset={6} collisionPadding={8}>
          {text}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
