// Runs in every frame of the window, before the frame's own scripts.

import { watchCompareKey } from "./compare";
import { connect } from "./connection";
import { watchErrors } from "./errors";
import { editState, reportTouches, setComponentProps, setRootProperties } from "./foreign";
import { arrivalMove, currentAddress, watchLeaving, watchMoves } from "./history";
import { focusedTextField, shortcutFor } from "./keys";
import { offerKnobs } from "./knobs";
import { watchOutwardLinks } from "./links";
import { picker } from "./pick/picker";
import type { ToPage } from "./protocol";
import { paints } from "./reach/paints";
import { reachWatcher } from "./reach/watch";
import { scrollKeeper } from "./scroll";
import { swapStylesheets } from "./stylesheets";

const isPreview =
  window.parent !== window && window.parent === window.top && /^https?:$/.test(location.protocol);
if (isPreview) start();

function start() {
  const { props, css, turn } = offerKnobs(report);
  const scroll = scrollKeeper((offsets, isOwn) => send({ type: "scrolled", offsets, isOwn }));
  const send = connect(receive, () => {
    send({ type: "arrived", address: currentAddress(), move: arrivalMove() });
    reportErrors();
    // A small page can finish loading first, and then the window's request for a report went unheard.
    if (props.hasDeclarations() || document.readyState === "complete") report();
  });
  const measure = reachWatcher((reaches) => send({ type: "measured", reaches }));
  const reportErrors = watchErrors((errors) => send({ type: "errors", errors }));
  const pick = picker(send);
  let typedInto: EventTarget | undefined;

  watchMoves((move) => send({ type: "moved", address: currentAddress(), move }));
  watchLeaving((wasUsed) =>
    send({ type: "leaving", address: currentAddress(), offsets: scroll.read(), wasUsed }),
  );
  watchOutwardLinks((address) => send({ type: "link", address }));
  watchCompareKey((isHeld) => send({ type: "compare", isHeld }));
  reportTouches();
  addEventListener("input", (event) => (typedInto = event.composedPath()[0]), true);
  addEventListener(
    "keydown",
    (event) => {
      if (event.isTrusted && event.key === "Escape") send({ type: "escape" });
      const shortcut = event.isTrusted && shortcutFor(event, focusedTextField() !== null);
      if (!shortcut) return;
      event.preventDefault();
      send({ type: "shortcut", shortcut });
    },
    true,
  );

  function report() {
    send({ type: "declared", json: props.declarationsAsJson() });
  }

  function receive(message: ToPage) {
    switch (message.type) {
      case "set":
        return turn(message.settings);
      case "edit":
        return editState(message.keys, message.edits) || send({ type: "unedited" });
      case "props":
        return setComponentProps(message.props);
      case "properties":
        return setRootProperties(message.properties);
      case "swap":
        return swapStylesheets(message.stylesheets, css.driveAgain);
      case "pick":
        return pick.obey(message.order);
      case "measure":
        pick.setTokens(message.tokens);
        return measure(message.tokens);
      case "survey":
        return paints().then((found) => send({ type: "surveyed", paints: found }));
      case "reload":
        if (message.unlessTyping && focusedTextField() === typedInto) return send({ type: "typing" });
        send({ type: "reloading" });
        return location.reload();
      case "traverse":
        return history.go(message.by);
      case "scroll":
        return scroll.restore(message.offsets);
      case "report":
        return report();
    }
  }
}
