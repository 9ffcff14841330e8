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

export default function probe(pi) {
  const began = new Map();
  const spans = [];
  const starvedMs = starvation();
  const clock = () => ({ at: performance.now(), idle: performance.nodeTiming.idleTime, starved: starvedMs() });
  let ticker;
  let last = clock();
  let longest = { stallMs: 0, wallMs: 0 };
  const tick = () => {
    const now = clock();
    const wallMs = now.at - last.at;
    // The two can overlap, so only the larger is taken off.
    const stallMs = wallMs - Math.max(now.idle - last.idle, now.starved - last.starved);
    longest = { stallMs: Math.max(longest.stallMs, stallMs), wallMs: Math.max(longest.wallMs, wallMs) };
    last = now;
  };

  pi.on("tool_call", ({ toolCallId }) => {
    if (began.size === 0) {
      [last, longest] = [clock(), { stallMs: 0, wallMs: 0 }];
      ticker = setInterval(tick, 1);
    }
    began.set(toolCallId, performance.now());
  });
  pi.on("tool_execution_end", ({ toolCallId }) => {
    tick();
    spans.push({ ms: last.at - began.get(toolCallId), ...longest });
    began.delete(toolCallId);
    if (began.size === 0) clearInterval(ticker);
  });

  pi.registerTool({
    name: "nothing",
    label: "nothing",
    description: "Takes as long as pi itself needs for a call.",
    parameters: { type: "object" },
    execute: async () => ({ content: [{ type: "text", text: "done" }], details: {} }),
  });

  const answer = (name, value) => pi.registerCommand(name, { handler: (_args, ctx) => ctx.ui.notify(`${name} ${JSON.stringify(value())}`) });
  answer("probe-spans", () => spans.splice(0));
  answer("probe-memory", () => {
    v8.setFlagsFromString("--expose-gc");
    vm.runInNewContext("gc")();
    const { rss, heapUsed } = process.memoryUsage();
    return { nativeMb: (rss - v8.getHeapStatistics().total_physical_size) / 2 ** 20, heapMb: heapUsed / 2 ** 20 };
  });
}
