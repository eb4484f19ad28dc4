// The page's time passes only when the check says so. Seconds then take no waiting, and two loads agree.

type Timer = { at: number; every: number | undefined; run: () => void };

/** Far fewer frames than a screen has, since each may paint a whole canvas. */
const FRAME_MS = 100;
const SHORTEST_DELAY_MS = 4;
/** A script that reads the clock this often in one go is waiting for it. */
const MOST_READS = 10_000;
/** A page whose timers are this slow gets less of its time. */
const MOST_REAL_MS = 1500;

const realNow = performance.now.bind(performance);
const realFrame = requestAnimationFrame.bind(window);
const realTimeout = setTimeout.bind(window);
const tasks = new MessageChannel();

export function nextTask() {
  return new Promise((done) => {
    tasks.port1.onmessage = done;
    tasks.port2.postMessage(null);
  });
}

/** Observers and the ends of animations are heard only in a real frame, which some displays never give. */
export async function nextFrame() {
  await new Promise((done) => {
    realFrame(done);
    realTimeout(done, 100);
  });
  await nextTask();
}

/** Returns the function that lets time pass. */
export function takeOverTime(epoch: number) {
  const timers = new Map<number, Timer>();
  let [elapsed, reads, lastId] = [0, 0, 0];

  const read = () => (++reads > MOST_READS ? ++elapsed : elapsed);
  const add = (run: () => void, delay: number, every?: number) => {
    timers.set(++lastId, { at: elapsed + delay, every, run });
    return lastId;
  };
  const timer =
    (repeats: boolean) =>
    (handler: unknown, delay?: number, ...given: unknown[]) => {
      const wait = Math.max(Number(delay) || 0, SHORTEST_DELAY_MS);
      const run = () =>
        (typeof handler === "function" ? handler : Function(String(handler))).apply(window, given);
      return add(run, wait, repeats ? wait : undefined);
    };
  const clear = (id: number) => void timers.delete(id);
  const now = () => epoch + read();

  performance.now = read;
  Date.now = now;
  Object.assign(window, {
    setTimeout: timer(false),
    setInterval: timer(true),
    requestAnimationFrame: (draw: FrameRequestCallback) =>
      add(() => draw(elapsed), FRAME_MS - (elapsed % FRAME_MS)),
    clearTimeout: clear,
    clearInterval: clear,
    cancelAnimationFrame: clear,
    Date: new Proxy(Date, {
      construct: (base, given, kind) => Reflect.construct(base, given.length > 0 ? given : [now()], kind),
      apply: (base) => new base(now()).toString(),
    }),
  });

  return async (milliseconds: number) => {
    const [end, realEnd] = [elapsed + milliseconds, realNow() + MOST_REAL_MS];
    while (milliseconds > 0 && realNow() < realEnd) {
      let next: [number, Timer] | undefined;
      for (const entry of timers) if (entry[1].at <= end && (!next || entry[1].at < next[1].at)) next = entry;
      if (!next) break;
      const [id, due] = next;
      [elapsed, reads] = [Math.max(elapsed, due.at), 0];
      if (due.every) due.at = elapsed + due.every;
      else timers.delete(id);
      try {
        due.run();
      } catch (error) {
        report(error);
      }
      await nextTask();
    }
    elapsed = Math.max(elapsed, end);
  };
}

/** `reportError` would hide the message of an error that it takes to come from this script. */
function report(error: unknown) {
  const { sourceURL: filename, line: lineno } = Object(error);
  window.dispatchEvent(new ErrorEvent("error", { error, message: String(error), filename, lineno }));
}
