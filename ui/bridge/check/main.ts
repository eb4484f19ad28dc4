// Runs before the scripts of a page that is being checked. It makes the page repeatable and reports what it sees;
// the engine's `check` decides what that means.

import { loadFailureOf, watchErrors } from "../errors";
import { offerKnobs } from "../knobs";
import type { PageError, Setting } from "../protocol";
import { seedChance } from "./chance";
import { nextFrame, nextTask, takeOverTime } from "./clock";
import { watchListeners } from "./listeners";
import { hideScrollBars, restlessBoxes, revealEverything, stillAnimations } from "./still";
import { survey, visibleText } from "./survey";
import { watchUses } from "./uses";

declare const setup: { hasBridge: boolean; seed: number; now: number };

const pass = takeOverTime(setup.now);
const draws = seedChance(setup.seed);
const knobs = setup.hasBridge ? offerKnobs(() => {}) : undefined;
const uses = watchUses();
const unloadedCode: string[] = [];
let errors: PageError[] = [];
const collectErrors = watchErrors((all) => (errors = all));
revealEverything();
hideScrollBars();

addEventListener(
  "error",
  ({ target }) => {
    const isCode = target instanceof HTMLScriptElement || target instanceof HTMLLinkElement;
    if (isCode) unloadedCode.push(loadFailureOf(target) ?? "");
  },
  true,
);
const listeners = watchListeners(knobs?.props);

const check = {
  isParsed: () => document.readyState !== "loading",

  /** Lets the page's time go by, and brings it to rest. */
  async pass(milliseconds: number) {
    stillAnimations();
    await pass(milliseconds);
    stillAnimations();
    await nextFrame();
    stillAnimations();
  },

  /** With no time to pass, whatever changes is the knobs' doing. */
  async turn(settings: Setting[], milliseconds: number) {
    await uses.during(async () => {
      knobs?.turn(settings);
      // A framework renders in a task of its own, and runs its effects in the next.
      for (let task = 0; task < 3; task++) await nextTask();
    });
    await pass(milliseconds);
    stillAnimations();
  },

  report() {
    collectErrors();
    return {
      errors,
      unloadedCode,
      declared: Object.keys(JSON.parse(knobs?.props.declarationsAsJson() ?? "{}")),
      draws: draws(),
      text: visibleText(),
      restless: restlessBoxes(),
    };
  },

  survey,
  clues: (name: string, property: string | null) => ({ ...listeners(name), ...uses.find(property) }),
};

Object.defineProperty(window, "__fettleCheck", { value: check });
