// A pi extension that measures from the inside, where the pipe to the driver adds nothing. It is
// loaded first, so the span of a call holds every other extension's hooks.
import v8 from "node:v8";
import vm from "node:vm";

export default function probe(pi) {
  const began = new Map();
  const spans = [];
  let ticker;
  let tickedAt = 0;
  let stallMs = 0;
  const tick = () => {
    const now = performance.now();
    stallMs = Math.max(stallMs, now - tickedAt);
    tickedAt = now;
  };

  pi.on("tool_call", ({ toolCallId }) => {
    if (began.size === 0) {
      [tickedAt, stallMs] = [performance.now(), 0];
      ticker = setInterval(tick, 1);
    }
    began.set(toolCallId, performance.now());
  });
  pi.on("tool_execution_end", ({ toolCallId }) => {
    tick();
    spans.push({ ms: tickedAt - began.get(toolCallId), stallMs });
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
