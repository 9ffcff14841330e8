// A pi extension that times calls from the inside, where the pipe to the driver adds nothing. It is
// loaded first, so the span of a call holds every other extension's hooks.
import fs from "node:fs";

const scheduler = fs.openSync("/proc/thread-self/schedstat", "r");
const bytes = Buffer.alloc(80);

/** How long this thread has been ready to run with no core free for it. */
const starvedMs = () => Number(bytes.toString("latin1", 0, fs.readSync(scheduler, bytes, 0, bytes.length, 0)).split(" ")[1]) / 1e6;

// The thread can lose its core between reading the two, so starvation is read on both sides of the time.
const clock = () => ({ starvedBefore: starvedMs(), at: performance.now(), idle: performance.nodeTiming.idleTime, starvedAfter: starvedMs() });

/** The longest of the turns between some readings of the clock. */
function longestTurn(readings, collections) {
  const longest = { stallMs: 0, wallMs: 0 };
  for (const [index, to] of readings.slice(1).entries()) {
    const from = readings[index];
    const collecting = collections.filter(({ startTime }) => startTime >= from.at && startTime < to.at).reduce((sum, { duration }) => sum + duration, 0);
    const wallMs = to.at - from.at;
    // The three can overlap, so only the largest is taken off.
    longest.stallMs = Math.max(longest.stallMs, wallMs - Math.max(to.idle - from.idle, to.starvedAfter - from.starvedBefore, collecting));
    longest.wallMs = Math.max(longest.wallMs, wallMs);
  }
  return longest;
}

export default function probe(pi) {
  // Those of the last call. The driver makes one at a time.
  let [readings, collections] = [[], []];
  let ticker;
  new PerformanceObserver((list) => collections.push(...list.getEntries())).observe({ type: "gc" });

  pi.on("tool_call", () => {
    [readings, collections] = [[clock()], []];
    ticker = setInterval(() => readings.push(clock()), 1);
  });
  pi.on("tool_execution_end", () => {
    readings.push(clock());
    clearInterval(ticker);
  });

  pi.registerTool({
    name: "nothing",
    label: "nothing",
    description: "Takes as long as pi itself needs for a call.",
    parameters: { type: "object" },
    execute: async () => ({ content: [{ type: "text", text: "done" }], details: {} }),
  });

  pi.registerCommand("probe-span", {
    async handler(_args, ctx) {
      const span = { ms: readings.at(-1).at - readings[0].at, ...longestTurn(readings, collections) };
      // pi copies the whole conversation in each turn. After thousands of calls, collecting that would take a core from the server.
      await ctx.navigateTree(ctx.sessionManager.getBranch().find(({ message }) => message?.role === "user").id);
      ctx.ui.notify(`probe-span ${JSON.stringify(span)}`);
    },
  });
}
