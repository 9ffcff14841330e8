// Assertions on tool results. Each failure quotes what the model read.
import assert from "node:assert/strict";

/** The statuses that do not set `isError`. */
const ANSWERS = new Set(["success", "empty", "ambiguous"]);

/** Asserts a result's status and its `isError`, and that its text holds each of `mentions`. Returns the result. */
export function assertStatus(result, status, ...mentions) {
  assert.equal(result.details?.status, status, `${result.details?.status} in place of ${status}:\n${result.text}`);
  assert.equal(result.isError, !ANSWERS.has(status), `isError is ${result.isError} for ${status}`);
  assertSays(result.text, ...mentions);
  return result;
}

/** Asserts a successful answer that claims to be whole. Returns the result. */
export function assertAnswer(result, ...mentions) {
  assertStatus(result, "success", ...mentions);
  assert.equal(result.details.complete, true, `not complete:\n${result.text}`);
  return result;
}

/** Asserts a whole check that found nothing. */
export function assertClean(result) {
  assert.equal(assertAnswer(result).details.resultCount, 0, result.text);
}

const holds = (text, mention) => (typeof mention === "string" ? text.includes(mention) : mention.test(text));

/** Asserts that `text` holds each string, and matches each regular expression. */
export function assertSays(text, ...mentions) {
  for (const mention of mentions) assert.ok(holds(text, mention), `${mention} is missing from:\n${text.slice(0, 3000)}`);
}

/** The opposite of `assertSays`. */
export function assertOmits(text, ...mentions) {
  for (const mention of mentions) assert.ok(!holds(text, mention), `${mention} should not be in:\n${text.slice(0, 3000)}`);
}

/** How often `text` holds `part`. */
export const count = (text, part) => text.split(part).length - 1;

const rowsOf = (result) => assertAnswer(result).details.locations ?? result.details.diagnostics ?? [];

/** The locations or diagnostics of a whole answer, as `path:line:character`. */
export const places = (result) => rowsOf(result).map(({ path, line, character }) => `${path}:${line}:${character}`);

/** The files of a whole answer's locations or diagnostics, sorted, each once. */
export const filesOf = (result) => [...new Set(rowsOf(result).map(({ path }) => path))].sort();

/** All that the model read in a run: the tool results, and the messages beside them. */
export const readIn = ({ results, heard }) => [...results.map(({ text }) => text), heard].join("\n");

/** What was appended to the one line of a successful `edit` or `write`. */
export function reportOf({ text, isError }) {
  assert.equal(isError, false, text);
  return text.split("\n").slice(1).join("\n").trim();
}

/** Asserts that an `edit` or `write` was checked, and brought no errors. */
export function assertNoNewErrors(result) {
  const report = reportOf(result);
  assert.match(report, /^.*no new errors.*$/i);
  assertOmits(report, /not checked/i);
}
