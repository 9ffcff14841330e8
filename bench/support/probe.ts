// A pi extension that measures from the inside, where the pipe to the driver adds nothing. It is
// loaded first, so the span of a call holds every other extension's hooks.
import v8 from "node:v8";
import vm from "node:vm";

export default function probe(pi) {
  const began = new Map();
  const spans = [];
  const clock = () => ({ at: performance.now(), idle: performance.nodeTiming.idleTime });
  let ticker;
  let last = clock();
  let longest = { stallMs: 0, wallMs: 0 };
  const tick = () => {
    const now = clock();
    const wallMs = now.at - last.at;
    longest = { stallMs: Math.max(longest.stallMs, wallMs - (now.idle - last.idle)), wallMs: Math.max(longest.wallMs, wallMs) };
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
