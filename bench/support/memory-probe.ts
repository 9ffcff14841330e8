// A pi extension that says how much memory pi holds. It keeps nothing itself, over any number of reloads.
import v8 from "node:v8";
import vm from "node:vm";

export default function memoryProbe(pi) {
  pi.registerCommand("probe-memory", {
    handler(_args, ctx) {
      v8.setFlagsFromString("--expose-gc");
      vm.runInNewContext("gc")();
      const { rss, heapUsed } = process.memoryUsage();
      const memory = { nativeMb: (rss - v8.getHeapStatistics().total_physical_size) / 2 ** 20, heapMb: heapUsed / 2 ** 20 };
      ctx.ui.notify(`probe-memory ${JSON.stringify(memory)}`);
    },
  });
}
