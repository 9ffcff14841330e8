// Compares what the product said with what the compiler says. Each function returns `[fault, detail]` pairs.

export const FAULTS = ["false clean", "missed file", "stale error", "old called new"];

const show = ({ file, line, message }) => `${file}:${line} ${message.split("\n")[0]}`;
const filesOf = (errors) => [...new Set(errors.map(({ file }) => file))];
const isAt = ({ file, line }) => (other) => other.file === file && other.line === line;

/** The errors of `after` that `before` has no match for. None is matched twice. */
export function surplus(after, before, keyOf) {
  const unmatched = Map.groupBy(before, keyOf);
  return after.filter((error) => !unmatched.get(keyOf(error))?.pop());
}

/** The errors that a change brought. One of the project's first errors is not new when it comes out of hiding. */
export function brought({ first, before, after }) {
  // An error that is only reworded may be told or not.
  const keyOf = ({ id, code }) => `${id} ${code}`;
  const isNew = new Set(surplus(after.errors, first.errors, keyOf));
  return surplus(after.errors, before.errors, keyOf).filter((error) => isNew.has(error) && !before.unseen.includes(error.file));
}

/** Scores the reports on one change, given the verdicts at the start, before the change and after it. */
export function scoreReport(said, { first, before, after }, isRestored) {
  const faults = [];
  const expected = brought({ first, before, after });
  if (!said.isUnchecked) {
    const unnamed = filesOf(expected).filter((file) => !said.text.includes(file));
    // A cut report names only so many files, and is then held to its total.
    const missed = said.isCut ? unnamed.slice(0, Math.max(0, filesOf(expected).length - said.fileTotal)) : unnamed;
    if (expected.length > 0 && said.rows.length === 0) faults.push(["false clean", expected.slice(0, 5).map(show).join("\n")]);
    else faults.push(...missed.map((file) => ["missed file", show(expected.find((error) => error.file === file))]));
  }

  const wording = ({ id, message }) => `${id} ${message}`;
  const changed = surplus(surplus(after.errors, before.errors, wording), first.errors, wording);
  for (const row of said.rows.filter(({ file }) => !after.unseen.includes(file))) {
    if (!after.errors.some(isAt(row))) faults.push(["stale error", row.row]);
    else if (row.isCertain && !changed.some(isAt(row))) faults.push(["old called new", row.row]);
  }
  if (isRestored && said.claimsOld) faults.push(["stale error", "every mutation is undone, yet errors are said to stand"]);
  return faults;
}

/** Scores an `lsp_diagnostics` of the whole workspace. */
export function scoreWorkspace({ complete, resultCount, diagnostics = [] }, { errors, unseen }) {
  const rows = diagnostics.map((row) => ({ ...row, file: row.path }));
  const stale = rows.filter((row) => !unseen.includes(row.file) && !errors.some(isAt(row)));
  const isWhole = complete && rows.length === resultCount;
  const missed = isWhole ? errors.filter((error) => !rows.some(isAt(error))) : [];
  return [
    ...stale.map((row) => ["stale error", show(row)]),
    ...filesOf(missed).map((file) => [resultCount === 0 ? "false clean" : "missed file", show(missed.find((error) => error.file === file))]),
  ];
}
