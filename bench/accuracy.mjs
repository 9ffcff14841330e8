// Are the reports true? Seeded changes to real projects, with each language's compiler as the oracle.
//
//   node bench/accuracy.mjs [--language typescript|python|go|rust]... [--count 200] [--renames 50] [--seed 1]
//
// Go and Rust need go, gopls, cargo and rust-analyzer on PATH. It exits with 1 if a target is missed.
import { parseArgs } from "node:util";
import { runChanges } from "./accuracy/changes.mjs";
import { LANGUAGES } from "./accuracy/languages.mjs";
import { Oracle } from "./accuracy/oracle.mjs";
import { runRenames } from "./accuracy/renames.mjs";
import { FAULTS } from "./accuracy/scoring.mjs";
import { Random } from "./support/random.mjs";
import { printMachine, printTable } from "./support/table.mjs";

const MAX_UNCHECKED = 0.05;

const { values: options } = parseArgs({
  options: {
    language: { type: "string", multiple: true, default: Object.keys(LANGUAGES) },
    count: { type: "string", default: "200" },
    renames: { type: "string", default: "50" },
    seed: { type: "string", default: "1" },
  },
});
const unknown = options.language.find((name) => !(name in LANGUAGES));
if (unknown) throw new Error(`--language is one of ${Object.keys(LANGUAGES).join(", ")}, not ${unknown}`);

printMachine();
const [projects, changes, renames] = [[], [], []];
for (const name of options.language) {
  const language = LANGUAGES[name];
  const files = await language.fetch();
  const oracle = new Oracle(language.compiler);
  const onMiss = (text) => console.log(`\n--language ${name} --seed ${options.seed}, ${text.replaceAll("\n", "\n    ")}`);
  const run = async (part, count) => ({ language: name, ...(await part({ language, files, oracle, random: new Random(Number(options.seed)), count, onMiss })) });

  const began = performance.now();
  if (Number(options.count) > 0) changes.push(await run(runChanges, Number(options.count)));
  if (Number(options.renames) > 0) renames.push(await run(runRenames, Number(options.renames)));
  const sources = Object.entries(files).filter(([file]) => file.endsWith(language.extension));
  const lines = sources.reduce((total, [, text]) => total + text.split("\n").length, 0);
  const seconds = Math.round((performance.now() - began) / 1000);
  projects.push({ language: name, project: language.project, files: sources.length, lines, server: language.server, oracle: await oracle.version(), seconds });
}

printTable("Projects", projects);
printTable(`Changes (target: none of the four faults, and under ${MAX_UNCHECKED * 100}% not checked)`, changes);
printTable("Renames (target: each compiles or is refused whole)", renames);
const isMet =
  changes.every((row) => FAULTS.every((fault) => row[fault] === 0) && row["not checked"] < MAX_UNCHECKED * row.changes) &&
  renames.every((row) => row.compiled + row["refused whole"] === row.renames);
process.exitCode = isMet ? 0 : 1;
