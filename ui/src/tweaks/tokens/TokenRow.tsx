import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Check, ChevronDown, Sparkles } from "lucide-react";
import { useMemo, useState } from "react";
import type { KnobValue } from "../../backend/types";
import { Button } from "../../design/Button";
import { listed } from "../../design/words";
import { requestTweak } from "../../jobs/store";
import { KnobRow } from "../KnobRow";
import { turn, useTweaks } from "../store";
import { AccentOffer } from "./AccentOffer";
import { useAccent } from "./accent";
import { aliasSought, type Family } from "./arrange";
import { inStep, twinsOf } from "./kin";
import { useTokens } from "./store";
import { isToken, type TokenKnob, tokenText } from "./text";

/** It turns the declaration that is in effect in the preview, until the person chooses another. */
export function TokenRow({ family }: { family: Family }) {
  const { members, inEffect } = family;
  const [choice, setChoice] = useState<{ name: string; over: string | undefined }>();
  const chosen = members.find(({ name }) => name === choice?.name && choice.over === inEffect?.name);
  const knob = chosen ?? inEffect ?? members[0];
  const draft = useTweaks((state) => knob && state.drafts.get(knob.name));
  const alias = useTokens(({ search }) => knob && aliasSought(knob, search));
  const knobs = useTweaks((state) => state.knobs);
  const twins = useMemo(() => (knob && knobs ? twinsOf(knob, knobs.filter(isToken)) : []), [knob, knobs]);
  const hasLeftovers = useAccent(({ leftBehind }) => leftBehind === knob?.name);
  if (!knob) return null;

  const hasScope = members.length > 1 || knob.token.where !== null;
  const choose = (name: string) => setChoice({ name, over: inEffect?.name });
  const turnWithTwins = (value: KnobValue) => {
    turn(knob, value);
    for (const twin of twins) turn(twin, inStep(twin, knob, String(value)));
  };
  return (
    <KnobRow
      knob={knob}
      isFresh={false}
      onTurn={turnWithTwins}
      beside={hasScope && <ScopeMenu family={family} knob={knob} onChoose={choose} />}
      note={
        <>
          {alias && <p className="knob-note">{alias} takes its value from this one.</p>}
          {inEffect && knob !== inEffect && (
            <p className="knob-note">The preview shows the “{scopeOf(inEffect, members)}” value now.</p>
          )}
          {draft !== undefined && twins.length > 0 && (
            <p className="knob-note">Turns together with {listed(twins.map(({ label }) => `“${label}”`))}.</p>
          )}
          {knob.unsavable && draft !== undefined && <Unsavable knob={knob} draft={draft} />}
          {hasLeftovers && draft !== undefined && (
            // The token goes back, since its draft would keep it from following the new knob.
            <AccentOffer onTaken={() => turnWithTwins(knob.value)}>
              <span className="strong">The old colour still shows</span> where the page does not use this
              token.
            </AccentOffer>
          )}
        </>
      }
    />
  );
}

type ScopeMenuProps = { family: Family; knob: TokenKnob; onChoose: (name: string) => void };

function ScopeMenu({ family: { members, inEffect }, knob, onChoose }: ScopeMenuProps) {
  const isChangedElsewhere = useTweaks(({ drafts }) =>
    members.some((it) => it !== knob && drafts.has(it.name)),
  );
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger
        className="token-scope"
        aria-label={`${knob.label} for ${scopeOf(knob, members)}`}
        data-tone={isChangedElsewhere ? "accent" : undefined}
      >
        <span className="truncated">{scopeOf(knob, members)}</span>
        <ChevronDown />
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu floating" align="start" sideOffset={4} collisionPadding={8} loop>
          <Dropdown.RadioGroup value={knob.name} onValueChange={onChoose}>
            {members.map((member) => (
              <ScopeChoice
                key={member.name}
                knob={member}
                scope={scopeOf(member, members)}
                isChosen={member === knob}
                isInEffect={member === inEffect}
              />
            ))}
          </Dropdown.RadioGroup>
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

type ScopeChoiceProps = { knob: TokenKnob; scope: string; isChosen: boolean; isInEffect: boolean };

function ScopeChoice({ knob, scope, isChosen, isInEffect }: ScopeChoiceProps) {
  const draft = useTweaks((state) => state.drafts.get(knob.name));
  return (
    <Dropdown.RadioItem className="menu-item" value={knob.name}>
      <Check style={{ opacity: isChosen ? 1 : 0 }} />
      <span className="truncated">{scope}</span>
      <span className="token-count spacer">{isInEffect && "in the preview"}</span>
      <span
        className="token-value quiet figures truncated"
        data-tone={draft === undefined ? undefined : "accent"}
      >
        {draft ?? knob.value}
        {knob.unit}
      </span>
    </Dropdown.RadioItem>
  );
}

/** It appears once the token is turned: said of every row, it would drown the list. */
function Unsavable({ knob, draft }: { knob: TokenKnob; draft: KnobValue }) {
  const { css, token } = knob;
  const value = token.channels_of
    ? `${draft} (as bare ${token.channels_of} channels)`
    : tokenText(knob, draft);
  const request = `Set ${css.property}${token.where ? ` (${token.where})` : ""} to ${value} at its source. The page gets it from ${css.file}.`;
  const ask = () => {
    const { page } = useTweaks.getState();
    return page && requestTweak(page, request);
  };
  return (
    <div className="knob-note token-offer">
      <p>
        <span className="strong">Preview only.</span> {knob.unsavable}
      </p>
      {token.is_generated && (
        <Button look="outlined" onClick={(event) => event.detail < 2 && ask()}>
          <Sparkles />
          Have an agent change the source
        </Button>
      )}
    </div>
  );
}

/** Beside nothing but dark themes, the base value is the light one. */
function scopeOf({ token }: TokenKnob, members: TokenKnob[]): string {
  return (
    token.where ?? (members.every((it) => it.token.where?.endsWith("dark") ?? true) ? "light" : "default")
  );
}
