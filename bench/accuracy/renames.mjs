// Renames random declarations through pi. Each must compile, or leave every file as it was.
import { isDeepStrictEqual } from "node:util";
import fs from "node:fs";
import { using } from "../../tests/support/pi.mjs";
import { startWith } from "../../tests/support/real.mjs";
import { CONFIG } from "./changes.mjs";
import { readFiles } from "./corpus.mjs";
import { readReports, withLateReports } from "./reports.mjs";
import { surplus } from "./scoring.mjs";

/** Returns a row of counts. `onMiss` gets a text for each rename that did neither. */
export async function runRenames({ language, files, oracle, random, count, onMiss }) {
  const targets = Object.entries(files).filter(([file]) => file.endsWith(language.extension)).flatMap(([path, text]) =>
    text.split("\n").flatMap((source, index) => {
      const symbol = language.declarations.exec(source)?.[1];
      return symbol ? [{ path, line: index + 1, symbol }] : [];
    }),
  );
  const first = await oracle.check(files);
  const tally = { renames: count, compiled: 0, "refused whole": 0, "broke, and said so": 0, "broke silently": 0 };

  await using(await startWith(language.server, { files, config: CONFIG }), async (pi) => {
    for (let step = 1; step <= count; step++) {
      const target = random.pick(targets);
      const result = await pi.lsp("rename", { ...target, newName: `${target.symbol}2x`, apply: true });
      const now = { ...Object.fromEntries(Object.entries(files).filter(([file]) => !file.endsWith(language.extension))), ...readFiles(pi.cwd, `**/*${language.extension}`) };
      const broken = surplus((await oracle.check(now)).errors, first.errors, ({ file, line }) => `${file}:${line}`);
      const said = readReports(await withLateReports(pi, result));

      const outcome = outcomeOf({ isApplied: result.details.status === "success", isUntouched: isDeepStrictEqual(now, files), broken, said });
      tally[outcome]++;
      if (outcome.startsWith("broke")) {
        const errors = broken.slice(0, 3).map(({ file, line, message }) => `${file}:${line} ${message.split("\n")[0]}`);
        onMiss([`rename ${step}, ${JSON.stringify(target)}: ${outcome.toUpperCase()}`, ...errors, `answer: ${result.text.split("\n")[0]}`, said.text.slice(0, 400)].join("\n"));
      }

      for (const file of Object.keys(now)) if (!(file in files)) fs.rmSync(pi.path(file));
      pi.write(Object.fromEntries(Object.entries(files).filter(([file, text]) => now[file] !== text)));
    }
  });
  return tally;
}

function outcomeOf({ isApplied, isUntouched, broken, said }) {
  if (!isApplied && isUntouched) return "refused whole";
  if (isApplied && !isUntouched && broken.length === 0) return "compiled";
  return said.rows.length > 0 ? "broke, and said so" : "broke silently";
}
