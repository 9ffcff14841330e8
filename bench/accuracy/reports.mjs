// Reads change reports as a model would: from their text.
import { setTimeout as sleep } from "node:timers/promises";

const PENDING = /not checked yet/;
const LATE_LIMIT_MS = 60_000;

/** The report in a result, or "". */
export const reportIn = ({ text }) => /^LSP[:,][^]*/m.exec(text)?.[0] ?? "";

/** The report of `result`, and those that later calls bring while the last one promises more. */
export async function withLateReports(pi, result) {
  const reports = [reportIn(result)];
  const deadline = Date.now() + LATE_LIMIT_MS;
  while (PENDING.test(reports.at(-1)) && Date.now() < deadline) {
    await sleep(250);
    const report = reportIn(await pi.bash("true"));
    if (report) reports.push(report);
  }
  return reports;
}

/** What the reports on one change claim between them. */
export function readReports(reports) {
  const text = reports.join("\n");
  const sum = (pattern) => [...text.matchAll(pattern)].reduce((total, [, number]) => total + Number(number), 0);
  const rows = [...text.matchAll(/^(\S+):(\d+):\d+ error: .*/gm)].map(([row, file, line]) => ({ row, file, line: Number(line), isCertain: !row.includes("may predate") }));
  return {
    text,
    rows,
    isCut: /^… and \d+ more/m.test(text),
    fileTotal: sum(/new errors? in (\d+) file/g),
    claimsOld: /from before still there/.test(reports.at(-1)),
    isLate: reports.length > 1,
    isUnchecked: PENDING.test(reports.at(-1)) || /not checked(?! yet)|dependents unknown/.test(text),
  };
}
