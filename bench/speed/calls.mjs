// Every operation, both tools and an edit's verdict, beside the bare client.
import fs from "node:fs";
import path from "node:path";
import { withPi } from "../../tests/support/pi.mjs";
import { scratch } from "../../tests/support/scratch.mjs";
import { brief, figure, longestTurn, met, repeat, stall, summary, versus } from "../support/figures.mjs";
import { PROBE } from "../support/probing.mjs";
import { generate } from "./projects.mjs";
import { race, record } from "./race.mjs";
import { NOTHING, edits, hover, questions, workspaceCheck } from "./steps.mjs";

const FIRST = "first answer";
// A server's own time varies by a third from call to call, and the targets are a tenth.
const REPEATS = 45;

/** Prints the table of warm calls. Returns the other figures, and the summaries by step. */
async function timeCalls({ language, size, coldStarts }, print) {
  const project = generate(language, { size });
  const where = `${language}, ${size.toLocaleString("en")} files`;
  const warmUp = (steps) => steps.map((step) => ({ ...step, name: "warm-up" }));
  const steps = await record(project, [
    { ...hover(project), name: FIRST },
    ...questions(project).flatMap((step) => [...warmUp([step]), ...repeat(REPEATS, step)]),
    ...repeat(REPEATS, NOTHING),
    ...warmUp(edits(project)),
    ...repeat(REPEATS, ...edits(project)),
    ...warmUp([workspaceCheck]),
    ...repeat(REPEATS, workspaceCheck),
  ]);
  const copy = scratch({ [project.core]: fs.readFileSync(path.join(project.cwd, project.core), "utf8") });
  const laps = await withPi({ cwd: copy, extensions: [PROBE] }, (alone) => race(project, steps, alone));
  for (let start = 1; start < coldStarts; start++) laps.get(FIRST).push(...(await race(project, steps.slice(0, 1))).get(FIRST));

  const summaries = new Map([...laps].map(([name, repeated]) => [name, summary(repeated)]));
  const warm = [...summaries].filter(([name]) => name !== FIRST && name !== "warm-up");
  print(`Warm calls: ${where} (ms)`, warm.map(([call, { requests, ms, bareMs, addedMs }]) => {
    const limit = Math.max(3, bareMs / 10);
    return { call, requests, "in pi": brief(ms), bare: brief(bareMs), added: brief(addedMs), "at most": brief(limit), met: met(addedMs, limit) };
  }));
  const first = summaries.get(FIRST);
  const [[worst]] = [...summaries].toSorted(([, a], [, b]) => b.stallMs - a.stallMs);
  const figures = [figure(`${FIRST}, ${where}`, first.ms / first.bareMs, "x", 1.15, versus(first)), stall(where, longestTurn([...summaries.values()]), `; ${worst}`)];
  return { figures, summaries };
}

export async function sizes(print) {
  const runs = [];
  for (const [size, coldStarts] of [[20, 45], [2000, 21], [20_000, 11]]) {
    runs.push(await timeCalls({ language: "typescript", size, coldStarts }, print));
  }
  const [, { summaries: smaller }, { summaries: larger }] = runs;
  const growth = [...larger].filter(([name]) => name !== "warm-up").map(([name, { ms, bareMs }]) => ({ name, ours: ms / smaller.get(name).ms, bare: bareMs / smaller.get(name).bareMs }));
  const [{ name, ours, bare }] = growth.toSorted((a, b) => b.ours - a.ours);
  return [...runs.flatMap(({ figures }) => figures), figure("time for 10x the files, worst call", ours, "x", 12, `${name}; bare ${brief(bare)}x`)];
}

export const inLanguage = (language) => async (print) => (await timeCalls({ language, size: 200, coldStarts: 11 }, print)).figures;
