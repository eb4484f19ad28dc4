// Finds a visible, enabled control the way a person does: by its role and the start of its name.
// biome-ignore lint/correctness/noUnusedVariables: WebDriver calls it.
function find(role, name) {
  const native = {
    button: "button, summary",
    link: "a[href]",
    radio: "input[type=radio]",
    combobox: "select",
    slider: "input[type=range]",
    textbox: "textarea, input:not([type]), input[type=text], input[type=search], input[type=password]",
  };
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  const nameOf = (element) => {
    const ids = element.getAttribute("aria-labelledby")?.split(" ");
    const labels = ids?.map((id) => document.getElementById(id)) ?? [...(element.labels ?? [])];
    const labelled = labels.map((label) => label?.textContent).join(" ");
    return tidy(element.getAttribute("aria-label") || labelled || element.textContent || element.placeholder);
  };
  const found = [...document.querySelectorAll(`[role=${role}], ${native[role] ?? role}`)]
    .filter((element) => element.getClientRects().length > 0 && !element.disabled)
    .filter((element) => nameOf(element).startsWith(name))
    .sort((a, b) => nameOf(a).length - nameOf(b).length);
  // A radio button may be hidden under its label.
  return (role === "radio" && found[0]?.labels?.[0]) || found[0];
}

// A control that is still sliding into place would be missed by the pointer. Spinners never end, and do not count.
// biome-ignore lint/correctness/noUnusedVariables: WebDriver calls it.
function isSettled() {
  const isBrief = (animation) => animation.effect.getComputedTiming().endTime < 1000;
  return !document
    .getAnimations()
    .some((animation) => animation.playState === "running" && isBrief(animation));
}
