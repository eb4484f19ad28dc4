import * as Popover from "@radix-ui/react-popover";
import { SlidersHorizontal } from "lucide-react";
import { useId, useRef } from "react";
import { Button, Hint } from "../design/Button";
import { focusPanel, leaveEscapeToField } from "../design/panels";
import { commandKey } from "../design/words";
import { JobBadge } from "../jobs/JobStatus";
import { CompareButton } from "./CompareButton";
import { Composer } from "./Composer";
import { KnobList } from "./KnobList";
import { NoSource } from "./NoSource";
import { OwnPanel } from "./OwnPanel";
import { Presets, PresetsButton } from "./presets/Presets";
import { resetAll, savableCount, save, setTweaksOpen, useTweaks } from "./store";
import "./TweaksPopover.css";

export function TweaksPopover() {
  const isOpen = useTweaks((state) => state.isOpen);
  const page = useTweaks((state) => state.page);
  const badgeId = useId();
  return (
    <Popover.Root open={isOpen} onOpenChange={setTweaksOpen}>
      <Popover.Trigger asChild>
        <Button look="outlined" aria-label="Tweaks" aria-describedby={badgeId}>
          <SlidersHorizontal />
          Tweaks
          <JobBadge id={badgeId} />
        </Button>
      </Popover.Trigger>
      <Popover.Content
        className="tweaks floating"
        aria-label="Tweaks"
        align="end"
        sideOffset={16}
        avoidCollisions={false}
        // People turn a knob, try the page and turn again, so only the button and Escape close it.
        onInteractOutside={(event) => event.preventDefault()}
        onEscapeKeyDown={leaveEscapeToField}
        onOpenAutoFocus={focusPanel}
        // What closed it may have taken the focus elsewhere, as Send to chat does.
        onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
        // Radix would keep Tab circling inside, away from the page and the pills.
        onKeyDownCapture={(event) => event.key === "Tab" && event.stopPropagation()}
      >
        {page ? <Composer page={page} /> : <NoSource />}
        <KnobList />
        <OwnPanel />
        {page && <Presets page={page} />}
        <Footer />
      </Popover.Content>
    </Popover.Root>
  );
}

function Footer() {
  const hasKnobs = useTweaks((state) => Boolean(state.knobs?.length));
  const changed = useTweaks((state) => state.drafts.size);
  const canSave = useTweaks((state) => savableCount(state.knobs, state.drafts) > 0);
  const footer = useRef<HTMLElement>(null);

  /** Both buttons disable themselves, and the keyboard must not lose its place. */
  const keepingFocus = (action: () => unknown) => () => {
    footer.current?.focus();
    return action();
  };

  if (!hasKnobs) return null;
  return (
    <footer ref={footer} className="tweaks-footer" tabIndex={-1}>
      <span className="quiet figures spacer" role="status">
        {changed > 0 ? `${changed} changed` : "No changes"}
      </span>
      <span className="tweaks-tools">
        <CompareButton />
        <PresetsButton />
      </span>
      <Button disabled={changed === 0} onClick={keepingFocus(resetAll)}>
        Reset
      </Button>
      <Hint text={`Write these values into the source (${commandKey("S")})`}>
        <Button look="primary" disabled={!canSave} onClick={keepingFocus(save)}>
          Save
        </Button>
      </Hint>
    </footer>
  );
}
