// A pi extension that measures from the inside, where the pipe to the driver adds nothing. It is
// loaded first, so the span of a call holds every other extension's hooks.
import fs from "node:fs";
import v8 from "node:v8";
import vm from "node:vm";

const SCHEDULER = "/proc/thread-self/schedstat";

/** Gives how long this thread has been ready to run with no core free for it, where the system says. */
function starvation() {
  if (!fs.existsSync(SCHEDULER)) return () => 0;
  const [file, bytes] = [fs.openSync(SCHEDULER, "r"), Buffer.alloc(80)];
  return () => Number(bytes.toString("latin1", 0, fs.readSync(file, bytes, 0, bytes.length, 0)).split(" ")[1]) / 1e6;
}

const starvedMs = starvation();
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
  // Those of the last call, or of the last calls that overlapped.
  let [readings, collections] = [[], []];
  const running = new Set();
  let ticker;
  new PerformanceObserver((list) => collections.push(...list.getEntries())).observe({ type: "gc" });

  pi.on("tool_call", ({ toolCallId }) => {
    if (running.size === 0) {
      [readings, collections] = [[clock()], []];
      ticker = setInterval(() => readings.push(clock()), 1);
    }
    running.add(toolCallId);
  });
  pi.on("tool_execution_end", ({ toolCallId }) => {
    readings.push(clock());
    running.delete(toolCallId);
    if (running.size === 0) clearInterval(ticker);
  });

  pi.registerTool({
    name: "nothing",
    label: "nothing",
    description: "Takes as long as pi itself needs for a call.",
    parameters: { type: "object" },
    execute: async () => ({ content: [{ type: "text", text: "done" }], details: {} }),
  });

  const answer = (name, value) => pi.registerCommand(name, { handler: async (_args, ctx) => ctx.ui.notify(`${name} ${JSON.stringify(await value(ctx))}`) });
  answer("probe-span", async (ctx) => {
    const span = { ms: readings.at(-1).at - readings[0].at, ...longestTurn(readings, collections) };
    // pi copies the whole conversation in each turn. After thousands of calls, collecting that would take a core from the server.
    await ctx.navigateTree(ctx.sessionManager.getBranch().find(({ message }) => message?.role === "user").id);
    return span;
  });
  answer("probe-memory", () => {
    v8.setFlagsFromString("--expose-gc");
    vm.runInNewContext("gc")();
    const { rss, heapUsed } = process.memoryUsage();
    return { nativeMb: (rss - v8.getHeapStatistics().total_physical_size) / 2 ** 20, heapMb: heapUsed / 2 ** 20 };
  });
}
