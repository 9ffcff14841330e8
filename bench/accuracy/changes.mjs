// Makes seeded changes through pi, and scores each report.
import assert from "node:assert/strict";
import { using } from "../../tests/support/pi.mjs";
import { startWith } from "../../tests/support/real.mjs";
import { Mutator } from "./mutations.mjs";
import { readReports, withLateReports } from "./reports.mjs";
import { FAULTS, brought, scoreReport, scoreWorkspace } from "./scoring.mjs";

/** The default wait, with room to list every error. */
export const CONFIG = { feedback: { waitMs: 2000, max: 1000, maxPerFile: 1000 } };
const WORKSPACE_CHECK_EVERY = 10;
const COLD_START_EVERY = 40;

/** Returns a row of counts. `onMiss` gets a text for each step that had a fault or a gap. */
export async function runChanges({ language, files, oracle, random, count, onMiss }) {
  const mutator = new Mutator(files, language, random);
  const verdict = async () => {
    const { errors, unseen } = await oracle.check(mutator.files());
    return { unseen, errors: errors.map((error) => ({ ...error, id: mutator.lineId(error.file, error.line) })) };
  };
  const first = await verdict();
  const tally = { "old errors": first.errors.length, changes: count, "that broke code": 0, "files broken": 0, "workspace checks": 0 };
  for (const name of [...FAULTS, "not checked", "late", "with files to follow"]) tally[name] = 0;
  const times = [];

  await using(await startWith(language.server, { files: mutator.files(), config: CONFIG }), async (pi) => {
    let before = first;
    for (let step = 1; step <= count; step++) {
      const standing = mutator.standing();
      const { what, call } = mutator.step();
      const note = (faults, answer) => {
        for (const [fault] of faults) tally[fault]++;
        const lines = faults.slice(0, 8).map(([fault, detail]) => `${fault.toUpperCase()}: ${detail}`);
        const context = [`step ${step}, by ${call[0]}: ${what}`, ...standing.map((other) => `standing: ${other}`)];
        if (faults.length > 0) onMiss([...context, ...lines, `answer: ${answer.slice(0, 1200)}`].join("\n"));
      };

      const result = await pi.call(...call);
      assert.equal(result.isError, false, `${what}: ${result.text}`);
      const after = await verdict();
      const said = readReports(await withLateReports(pi, result));
      const expected = brought({ first, before, after });
      tally["that broke code"] += Number(expected.length > 0);
      tally["files broken"] += new Set(expected.map(({ file }) => file)).size;
      tally.late += Number(said.isLate);
      tally["with files to follow"] += Number(said.text.includes("to follow"));
      times.push(Math.round(result.durationMs));
      const gap = said.isUnchecked ? [["not checked", "even with the late results"]] : [];
      note([...scoreReport(said, { first, before, after }, mutator.standing().length === 0), ...gap], said.text);
      before = after;

      if (step % WORKSPACE_CHECK_EVERY === 0) {
        const { details, text } = await pi.diagnostics({ scope: "workspace", severity: "error", maxResults: 1000 });
        tally["workspace checks"]++;
        note([...scoreWorkspace(details, after), ...(details.complete ? [] : [["not checked", "the workspace"]])], `(workspace) ${text}`);
      }
      if (step % COLD_START_EVERY === 0) await pi.command("/lsp stop");
    }
  });
  times.sort((a, b) => a - b);
  return { ...tally, "median ms": times[count >> 1], "90% within ms": times[Math.floor(count * 0.9)] };
}
