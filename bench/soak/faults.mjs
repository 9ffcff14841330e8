// What goes wrong during a soak. Each fault gets `{ pi, server, random, editOutside }` and `play`, which runs one batch.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Linux queues 16,384 events by default, and merges only neighbours. */
const OVERFLOW_WRITES = 20_000;

/** Runs `act` at some moment of the batch, or just after it. */
const during = async ({ random }, play, act, options) => Promise.all([sleep(random.below(60)).then(act), play(options)]);

function signalServers({ pi, server }, signal) {
  const started = new Set(server.starts().map(({ pid }) => pid));
  for (const { pid } of pi.processes().filter((row) => started.has(row.pid))) {
    try {
      process.kill(pid, signal);
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
}

export const FAULTS = {
  async kill(world, play) {
    await during(world, play, () => signalServers(world, "SIGKILL"));
    await play();
    // Or the backoff after several kills would turn most of the run into `crashed`.
    await world.pi.command("/lsp-restart");
  },
  async freeze(world, play) {
    await during(world, play, () => signalServers(world, "SIGSTOP"));
    await play();
    signalServers(world, "SIGCONT");
  },
  async silence({ server, random }, play) {
    server.react({ [random.pick(["textDocument/diagnostic", "textDocument/references", "textDocument/rename"])]: { hang: true } });
    await play();
    server.react({});
  },
  async abort(world, play) {
    await during(world, play, () => world.pi.abort(), { isAborted: true });
  },
  async reload({ pi, editOutside }, play) {
    await pi.reload();
    editOutside();
    await play();
  },
  async "outside edits"({ editOutside }, play) {
    editOutside();
    await play();
  },
  async overflow({ pi, editOutside }, play) {
    const files = ["noise/a.log", "noise/b.log"].map((file) => fs.openSync(pi.path(file), "w"));
    for (let count = 0; count < OVERFLOW_WRITES; count++) fs.writeSync(files[count % 2], ".");
    for (const file of files) fs.closeSync(file);
    editOutside(); // Its events are the ones that are dropped.
    await play();
  },
};
