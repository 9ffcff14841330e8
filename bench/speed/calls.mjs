// Every operation, both tools and an edit's verdict, beside the bare client.
import { brief, figure, met, repeat, stall, summary, versus } from "../support/figures.mjs";
import { generate } from "./projects.mjs";
import { race, record } from "./race.mjs";
import { NOTHING, edits, hover, questions, workspaceCheck } from "./steps.mjs";

const FIRST = "first answer";

/** Prints the table of warm calls. Returns the other figures, and the summaries by step. */
async function timeCalls({ language, size, repeats, coldStarts }, print) {
  const project = generate(language, { size });
  const where = `${language}, ${size.toLocaleString("en")} files`;
  const warmUp = (steps) => steps.map((step) => ({ ...step, name: "warm-up" }));
  const steps = await record(project, [
    { ...hover(project), name: FIRST },
    ...questions(project).flatMap((step) => [...warmUp([step]), ...repeat(repeats, step)]),
    ...repeat(repeats, NOTHING),
    ...warmUp(edits(project)),
    ...repeat(Math.ceil(repeats / 2), ...edits(project)),
    ...repeat(size > 2000 ? 1 : 3, workspaceCheck),
  ]);
  const laps = await race(project, steps);
  for (let start = 1; start < coldStarts; start++) laps.get(FIRST).push(...(await race(project, steps.slice(0, 1))).get(FIRST));

  const summaries = new Map([...laps].map(([name, repeated]) => [name, summary(repeated)]));
  const warm = [...summaries].filter(([name]) => name !== FIRST && name !== "warm-up");
  print(`Warm calls: ${where} (ms)`, warm.map(([call, { ms, bareMs, addedMs, requests }]) => {
    const limit = Math.max(3, bareMs / 10);
    return { call, requests, "in pi": brief(ms), bare: brief(bareMs), added: brief(addedMs), "at most": brief(limit), met: met(addedMs, limit) };
  }));
  const first = summaries.get(FIRST);
  const [worst, { stallMs }] = [...summaries].toSorted(([, a], [, b]) => b.stallMs - a.stallMs)[0];
  const figures = [figure(`${FIRST}, ${where}`, first.ms / first.bareMs, "x", 1.15, versus(first)), { ...stall(where, stallMs), from: worst }];
  return { figures, summaries };
}

export async function sizes(print) {
  const runs = [];
  for (const [size, repeats, coldStarts] of [[20, 15, 5], [2000, 9, 5], [20_000, 5, 3]]) {
    runs.push(await timeCalls({ language: "typescript", size, repeats, coldStarts }, print));
  }
  const [, { summaries: smaller }, { summaries: larger }] = runs;
  const growth = [...larger].filter(([name]) => name !== "warm-up").map(([name, { ms, bareMs }]) => ({ name, ours: ms / smaller.get(name).ms, bare: bareMs / smaller.get(name).bareMs }));
  const [{ name, ours, bare }] = growth.toSorted((a, b) => b.ours - a.ours);
  return [...runs.flatMap(({ figures }) => figures), figure("time for 10x the files, worst call", ours, "x", 12, `${name}; bare ${brief(bare)}x`)];
}

export const inLanguage = (language) => async (print) => (await timeCalls({ language, size: 200, repeats: 5, coldStarts: language === "rust" ? 1 : 3 }, print)).figures;
