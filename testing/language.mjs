// The toy language, which index.d.ts describes.
import { linesOf, width } from "./positions.mjs";

/** @import { Encoding } from "./index.js" */
/** @import { Range } from "./positions.mjs" */

/**
 * @typedef {object} Word
 * @property {string} name
 * @property {string} uri
 * @property {Range} range
 * @property {string} source Its line.
 * @property {"def" | "use" | "plain"} role
 * @property {Word} [owner] The declaration that it is a member of, or is called by.
 */

/** LSP's severities, by how a word starts. */
const SEVERITIES = Object.entries({ BAD: 1, WARN: 2, HINT: 4 });

/**
 * The words of a file, without the keywords.
 * @param {string} uri
 * @param {string} text
 * @param {Encoding} encoding
 * @returns {Word[]}
 */
export function parse(uri, text, encoding) {
  /** @type {Word | undefined} */
  let outer;
  return linesOf(text).flatMap((source, line) => {
    /** @type {Word | undefined} */
    let caller;
    return [...source.matchAll(/(?:\b(def|use) )?([A-Za-z_]\w*)/g)].map(({ 0: whole, 1: keyword, 2: name = "", index }) => {
      const character = width(source.slice(0, index + whole.length - name.length), encoding);
      const range = { start: { line, character }, end: { line, character: character + name.length } };
      const role = keyword === "def" || keyword === "use" ? keyword : "plain";
      /** @type {Word} */
      const word = { name, uri, range, source: source.trimEnd(), role, owner: caller };
      if (role !== "def") return word;
      if (/^\s/.test(source)) word.owner = outer;
      else outer = word;
      return (caller = word);
    });
  });
}

/**
 * The diagnostics of a file.
 * @param {Word[]} words The file's.
 * @param {Word[]} project The whole project's.
 */
export function check(words, project) {
  const declared = new Set(project.filter(({ role }) => role === "def").map(({ name }) => name));
  return words.flatMap(({ name, range, role }) => {
    if (role === "use" && !declared.has(name)) return [{ range, severity: 1, source: "toy", message: `${name} is not defined` }];
    const severity = SEVERITIES.find(([prefix]) => name.startsWith(prefix))?.[1];
    return severity ? [{ range, severity, source: "toy", message: `${name} is not allowed` }] : [];
  });
}
