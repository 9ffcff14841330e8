// Does it hold up? Mixed calls, 16 at a time, while servers are killed and hung, pi reloads, runs are
// aborted, files change outside and the watcher overflows. Linux only.
//
//   node bench/soak.mjs [--calls 10000] [--seed 1]
//
// It exits with 1 on a hang, a panic, a wrong answer, a lost byte, an orphan or a leak.
import { parseArgs } from "node:util";
import { soak } from "./soak/run.mjs";
import { brief, median, met } from "./support/figures.mjs";
import { memoryOf } from "./support/probing.mjs";
import { printMachine, printTable } from "./support/table.mjs";
import { descriptors, threads } from "./support/usage.mjs";

/** How much each may grow from the second quarter of the run to the last. The first is for warming up. */
const FLAT = { "memory outside the JavaScript heap (MB)": 10, "JavaScript objects (MB)": 10, descriptors: 4, threads: 4, processes: 1 };

const { values } = parseArgs({ options: { calls: { type: "string", default: "10000" }, seed: { type: "string", default: "1" } } });

printMachine();
const samples = [];
const { outcomes, reasons, faults, wrong } = await soak({
  calls: Number(values.calls),
  seed: Number(values.seed),
  faultEvery: 4,
  async onRest(pi) {
    const { nativeMb, heapMb } = await memoryOf(pi);
    samples.push([nativeMb, heapMb, descriptors(pi.child.pid), threads(pi.child.pid), pi.processes().length]);
  },
});

const quarter = Math.floor(samples.length / 4);
const growth = Object.entries(quarter > 0 ? FLAT : {}).map(([what, limit], column) => {
  const [early, late] = [samples.slice(quarter, 2 * quarter), samples.slice(-quarter)].map((part) => median(part.map((sample) => sample[column])));
  return { what, "second quarter": brief(early), "last quarter": brief(late), "may grow by": limit, met: met(late - early, limit) };
});
for (const text of wrong.slice(0, 20)) console.log(text);
printTable("Faults", [faults]);
printTable("Calls", [{ ...outcomes, "wrong answers": wrong.length }]);
printTable("Why a call gave no whole answer", Object.entries(reasons).map(([reason, calls]) => ({ calls, reason })));
printTable("Growth", growth);
process.exitCode = wrong.length === 0 && growth.every((row) => row.met === "yes") ? 0 : 1;
