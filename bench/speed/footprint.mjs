// What the product costs when there is little to do, beside pi without it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { using, withPi } from "../../tests/support/pi.mjs";
import { REPO, writeFiles } from "../../tests/support/scratch.mjs";
import { MEMORY_PROBE, PROBE, memoryOf } from "../support/probing.mjs";
import { cpuMs, residentMb } from "../support/usage.mjs";
import { brief, figure, longestTurn, median, repeat, stall, summary, versus } from "../support/figures.mjs";
import { generate } from "./projects.mjs";
import { race, record, startProbed, take } from "./race.mjs";
import { NOTHING, edits, hover, lsp, questions } from "./steps.mjs";

const IDLE_MS = 10_000;
const shell = (command, says = /^/) => ({ name: command, call: ["bash", { command }], says });

/** Runs `body` with a pi that has a warm server, and one without the product. */
const withBoth = async (project, body, options) =>
  using(await startProbed(project, { extensions: [PROBE, MEMORY_PROBE, REPO], ...options }), (pi) =>
    withPi({ cwd: project.cwd, extensions: [PROBE, MEMORY_PROBE] }, async (bare) => {
      await take(pi, hover(project));
      return body(pi, bare);
    }),
  );

export async function startup() {
  const { cwd } = generate("typescript", { size: 2000 });
  const start = (extensions) =>
    withPi({ cwd, extensions, home }, async (pi) => {
      await sleep(300); // Work that was put off until after the first response counts too.
      return { ms: pi.startupMs, mb: residentMb(pi.child.pid) };
    });
  // One home, whose caches the first start fills, as a user's has been.
  const home = await withPi({ cwd }, (pi) => pi.home);
  const starts = [];
  for (let round = 0; round < 11; round++) starts.push([await start([REPO]), await start([])]);
  const [[ms, bareMs], [mb, bareMb]] = ["ms", "mb"].map((key) => [0, 1].map((side) => median(starts.map((pair) => pair[side][key]))));
  return [
    figure("pi's start-up time", ms / bareMs, "x", 1.1, versus({ ms, bareMs })),
    figure("pi's memory after start-up", mb / bareMb, "x", 1.08, `${brief(mb)} MB against ${brief(bareMb)} MB`),
  ];
}

export async function commands(print) {
  const lines = ["/lsp", "/lsp-list", "/lsp-status", "/lsp-config", "/lsp logs", "/lsp feedback on", "/lsp diagnostics src/core.ts", "/lsp doctor tsc", "/lsp-restart"];
  const rows = lines.map((command) => ({ command }));
  for (const size of [20, 2000, 20_000]) {
    const project = generate("typescript", { size });
    await using(await startProbed(project), async (pi) => {
      await take(pi, hover(project));
      for (const row of rows) {
        const times = [];
        for (let round = 0; round < 3; round++) {
          const began = performance.now();
          assert.ok(await pi.command(row.command), `${row.command} showed nothing`);
          times.push(performance.now() - began);
        }
        row[`${size.toLocaleString("en")} files`] = brief(median(times));
      }
    });
  }
  print("Commands (ms)", rows);
  return [];
}

/** Adds ten ignored files for each source file: half are dependencies, and half are build output, which is watched. */
function withIgnoredFiles(size) {
  const project = generate("typescript", { size });
  writeFiles(project.cwd, { ".gitignore": "node_modules\n/out\n" });
  git(project, "init");
  for (let index = 0; index < size / 5; index++) {
    const folder = path.join(project.cwd, index % 2 ? "node_modules" : "out", `p${index}`);
    fs.mkdirSync(folder, { recursive: true });
    for (let file = 0; file < 50; file++) fs.writeFileSync(path.join(folder, `f${file}.js`), "");
  }
  return project;
}

export async function large() {
  const project = withIgnoredFiles(20_000);
  const [small, big] = [await atRest(withIgnoredFiles(2000)), await atRest(project)];
  return [
    await firstAnswer(project),
    ...(await barrier(project)),
    figure("a shell command that changes nothing adds", big.shell.addedMs, " ms", 5, versus(big.shell)),
    figure("the addon's memory at 20,000 + 200,000 files", big.addonMb, " MB", 30),
    figure("memory for 10x the files", big.addonMb / small.addonMb, "x", 12, `${brief(small.addonMb)} MB at 2,000 + 20,000`),
    // The clock's step is 10 ms.
    figure(`CPU added in ${IDLE_MS / 1000} idle seconds`, big.idle[0] - big.idle[1], " ms", 10, `${big.idle[0]} ms against ${big.idle[1]} ms`),
  ];
}

/** An upper bound: the addon's whole time for a call that passes the barrier twice and sends no request. */
async function barrier(project) {
  const opening = project.modules.slice(0, 200).map((file) => lsp("documentSymbol", { path: file }, /step/));
  const limited = ["sh", "-c", 'ulimit -n 256 && exec "$0" "$@"', process.execPath];
  const figures = [];
  for (const [suffix, runtime] of [["", undefined], [", ulimit -n 256", limited]]) {
    await using(await startProbed(project, { runtime }), async (pi) => {
      const time = async (name) => {
        const results = [];
        for (const step of repeat(60, lsp("capabilities", { path: project.user }, /hover/))) results.push(await take(pi, step));
        const [addonMs, ms] = [results.map(({ details }) => details.durationMs), results.map((result) => result.ms)].map(median);
        figures.push(figure(`barrier, ${name}${suffix}`, addonMs, " ms", 1, `${brief(ms)} ms in pi`));
      };
      await take(pi, hover(project));
      await time("1 open document");
      for (const step of opening) await take(pi, step);
      await time("200 open documents");
    });
  }
  return figures;
}

async function firstAnswer(project) {
  const [steps, laps] = [await record(project, [hover(project)]), []];
  for (let start = 0; start < 11; start++) laps.push(...(await race(project, steps)).get("hover"));
  const first = summary(laps);
  return figure("first answer at 20,000 + 200,000 files", first.ms / first.bareMs, "x", 1.15, versus(first));
}

/** After some real work: the cost of a shell command, the memory that is held, and the CPU used while idle. */
function atRest(project) {
  return withBoth(project, async (pi, bare) => {
    for (const step of [...questions(project), ...edits(project)]) {
      await take(pi, step);
      await take(bare, NOTHING);
    }
    const laps = [];
    for (const step of repeat(30, shell("true"))) laps.push({ ...(await take(pi, step)), bareMs: (await take(bare, step)).ms });

    const used = () => [pi, bare].map(({ child }) => cpuMs(child.pid));
    const [held, bareHeld] = [await memoryOf(pi), await memoryOf(bare)];
    await sleep(IDLE_MS); // V8 goes on tidying for a while after the last call.
    const before = used();
    await sleep(IDLE_MS);
    return { shell: summary(laps), addonMb: held.nativeMb - bareHeld.nativeMb, idle: used().map((ms, side) => ms - before[side]) };
  });
}

export async function checkout() {
  const project = generate("typescript", { size: 5020 });
  git(project, "init", "-b", "one");
  git(project, "add", ".");
  git(project, "commit", "-m", "one");
  git(project, "checkout", "-b", "two");
  for (const file of project.modules.slice(0, 5000)) fs.appendFileSync(path.join(project.cwd, file), 'export const broken: number = "";\n');
  git(project, "commit", "-am", "two");
  git(project, "checkout", "one");

  const options = { config: { feedback: { waitMs: 2000 } } };
  return withBoth(project, async (pi, bare) => {
    const [laps, next, alone] = [[], [], []];
    for (const branch of repeat(2, "two", "one")) {
      laps.push(await take(pi, shell(`git checkout -q ${branch}`)));
      next.push(await take(pi, { name: "after a checkout", call: ["lsp_diagnostics", { path: project.modules[0] }], says: branch === "two" ? /not assignable/ : /No errors/ }));
    }
    for (const branch of repeat(2, "two", "one")) alone.push(await take(bare, shell(`git checkout -q ${branch}`)));
    const checkouts = summary(laps.map((lap, index) => ({ ...lap, bareMs: alone[index].ms })));
    return [
      figure("a checkout of 5,000 files adds", checkouts.addedMs, " ms", 2000, `${versus(checkouts)}; the limit is waitMs`),
      figure("its result, and the next call's", Math.max(...[...laps, ...next].map(({ text }) => text.length)), " characters", 500),
      figure("the next call, with a fresh answer", median(next.map(({ ms }) => ms)), " ms"),
      stall("that checkout", longestTurn([...laps, ...next]), `; pi alone ${brief(longestTurn(alone).stallMs)} ms`),
    ];
  }, options);
}

function git({ cwd }, command, ...args) {
  execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", command, ...args], { cwd, stdio: "ignore" });
}
