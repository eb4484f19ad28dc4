document.querySelector("button").addEventListener("click", (event) => {
  event.target.textContent = "Six beds free tonight";
});

document.addEventListener("DOMContentLoaded", () => {
  dc_set_props({
    "altitude": { "label": "Altitude", "type": "slider", "min": 0.7, "max": 1.8, "step": 0.05, "value": 1, "css": "--altitude" },
    "hearth": { "label": "Hearth", "type": "slider", "min": 0, "max": 1, "step": 0.02, "value": 0, "css": "--hearth" },
  });
});
