import { ChevronRight, Search } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Knob } from "../../backend/types";
import { useTweaks } from "../store";
import { AccentOffer } from "./AccentOffer";
import { useAccent } from "./accent";
import { arrange, IDLE, type Measures, type Section } from "./arrange";
import { setSearch, useTokens } from "./store";
import { TokenRow } from "./TokenRow";
import type { TokenKnob } from "./text";
import "./TokenList.css";

/** Fewer tokens than this are taken in at a glance. */
const WORTH_SEARCHING = 9;

type TokenListProps = {
  knobs: TokenKnob[];
  measures: Measures;
  /** Those that stand higher up already. Only a search shows them here too. */
  shownAbove: Knob[];
};

export function TokenList({ knobs, measures, shownAbove }: TokenListProps) {
  const search = useTokens((state) => state.search);
  const sought = useDeferredValue(search);
  const sections = useMemo(() => {
    const listed = sought ? knobs : knobs.filter((knob) => !shownAbove.includes(knob));
    return arrange(listed, measures, sought);
  }, [knobs, measures, sought, shownAbove]);
  const isAccentUnreached = useAccent((state) => state.isUnreached);
  return (
    <section className="tokens" aria-label="Design tokens">
      {measures.weights.size >= WORTH_SEARCHING && (
        <label className="token-search">
          <Search />
          <input
            type="text"
            aria-label="Search tokens"
            placeholder={`Search ${measures.weights.size} tokens`}
            autoComplete="off"
            spellCheck={false}
            value={search}
            data-takes-escape={search !== "" || undefined}
            onChange={(event) => setSearch(event.target.value)}
            onKeyDown={(event) => event.key === "Escape" && setSearch("")}
          />
        </label>
      )}
      {sections.map((section) => (
        <TokenGroup key={section.name} {...section} />
      ))}
      {isAccentUnreached && sought === "" && (
        <AccentOffer>
          <span className="strong">No token turns this page’s accent.</span> It is written into the rules.
        </AccentOffer>
      )}
      {sections.length === 0 && sought !== "" && (
        <p className="token-none quiet truncated">No token matches “{sought}”</p>
      )}
    </section>
  );
}

/** `children` stand before the tokens. */
export function TokenGroup({ name, families, shownAtFirst, children }: Section & { children?: ReactNode }) {
  const [isUnfolded, setUnfolded] = useState(false);
  const folded = families.length - shownAtFirst.length;
  // A changed token is never folded away.
  const shown = useTweaks(
    useShallow(({ drafts }) =>
      families.filter(
        (family) =>
          isUnfolded || shownAtFirst.includes(family) || family.members.some((knob) => drafts.has(knob.name)),
      ),
    ),
  );
  return (
    <section className="knob-group" aria-label={name} data-idle={name === IDLE || undefined}>
      <h2 className="overline token-heading">
        {folded > 0 ? (
          <button type="button" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
            <span className="spacer">{name}</span>{" "}
            <span className="token-count figures">
              {isUnfolded ? "Fewer" : shownAtFirst.length > 0 ? `${folded} more` : families.length}
            </span>
            <ChevronRight />
          </button>
        ) : (
          name
        )}
      </h2>
      {children}
      {shown.map((family) => (
        <TokenRow key={family.property} family={family} />
      ))}
    </section>
  );
}
