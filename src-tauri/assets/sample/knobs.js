// Outside Fettle there is nothing to turn, so every knob simply keeps its saved value.
window.dc_set_props ||= (knobs) => {
  window.props ||= {};
  for (const [name, knob] of Object.entries(knobs)) window.props[name] = knob.value;
  return window.props;
};

// A knob with "css" drives that custom property in styles.css, and needs no code at all.
const saved = dc_set_props({
  glaze: { label: "Glaze", type: "color", value: "#2f6f68", css: "--glaze", group: "Pots" },
  dip: {
    label: "Dip",
    type: "slider",
    min: 15,
    max: 100,
    step: 1,
    value: 62,
    unit: "%",
    css: "--dip",
    group: "Pots",
  },
  speckle: { label: "Iron speckle", type: "toggle", value: true, group: "Pots" },
  hour: {
    label: "Time of day",
    type: "slider",
    min: 6,
    max: 18,
    step: 0.1,
    value: 10,
    unit: "h",
    css: "--hour",
    group: "Mood",
  },
  soft: {
    label: "Softness",
    type: "slider",
    min: 0,
    max: 1,
    step: 0.05,
    value: 1,
    css: "--soft",
    group: "Mood",
  },
  air: {
    label: "Breathing room",
    type: "slider",
    min: 0.6,
    max: 1.6,
    step: 0.05,
    value: 1,
    unit: "×",
    css: "--air",
    group: "Mood",
  },
  voice: {
    label: "Voice",
    type: "select",
    options: ["modern", "bookish", "poster"],
    value: "modern",
    group: "Words",
  },
  studio: { label: "Studio name", type: "text", value: "Slip & Ember", group: "Words" },
});

// The other knobs are applied here: once as the page loads, and again on every turn.
function applyKnobs({ speckle, voice, studio }) {
  document.documentElement.dataset.speckle = speckle;
  document.documentElement.dataset.voice = voice;
  for (const name of document.querySelectorAll(".studio")) name.textContent = studio;
}

applyKnobs(saved);
window.addEventListener("dc:propschange", (event) => applyKnobs(event.detail.props));
