// biome-ignore-all lint/correctness/noUnusedVariables: WebDriver calls these.

const frame = () => new Promise(requestAnimationFrame);
const steps = () => document.querySelector("[aria-label=Steps]");
const isFilled = () => document.querySelector(".step") && !document.querySelector(".awaited-step");

async function filled() {
  do await frame();
  while (!isFilled());
}

/** From the click on a job until the frame with its last steps has been drawn. */
async function timeOpenings(title, repeats) {
  const times = [];
  while (times.length < repeats) {
    const row = [...document.querySelectorAll(".job-row")].find((row) => row.textContent.startsWith(title));
    const start = performance.now();
    row.click();
    await filled();
    await new Promise((drawn) => setTimeout(drawn));
    times.push(Math.round(performance.now() - start));
    document.querySelector("[aria-label='All jobs']:is(button)").click();
    await frame();
    await frame();
  }
  return `${times.join(", ")} ms to open`;
}

/** Scrolls up by so many pixels a frame. */
async function timeScrolling(frames, pixels) {
  const times = [];
  let unfilled = 0;
  steps().dispatchEvent(new WheelEvent("wheel"));
  for (let last = await frame(); times.length < frames; ) {
    steps().scrollTop -= pixels;
    const now = await frame();
    times.push(Math.round(now - last));
    last = now;
    if (!isFilled()) unfilled++;
  }
  times.sort((a, b) => a - b);
  const [median, p95] = [0.5, 0.95].map((share) => times[Math.floor(frames * share)]);
  const rows = document.querySelectorAll(".step").length;
  return `median frame ${median} ms, 95th percentile ${p95} ms, ${unfilled} of ${frames} with a gap, ${rows} rows drawn`;
}

/** Multiples of the golden ratio spread evenly and never repeat, so each leap lands on steps not yet seen. */
async function leapAbout(first, count) {
  for (let leap = first; leap < first + count; leap++) {
    steps().scrollTop = ((leap * 0.618034) % 1) * steps().scrollHeight;
    await frame();
    await filled();
  }
}
