// LSP positions in each of the three encodings.

/** @import { Encoding } from "./index.js" */
/** @typedef {{ line: number, character: number }} Position */
/** @typedef {{ start: Position, end: Position }} Range */

/**
 * How many columns `text` takes.
 * @param {string} text
 * @param {Encoding} encoding
 */
export function width(text, encoding) {
  if (encoding === "utf-8") return Buffer.byteLength(text);
  return encoding === "utf-16" ? text.length : Array.from(text).length;
}

/**
 * The lines of `text`, each with its line end.
 * @param {string} text
 */
export const linesOf = (text) => text.split(/(?<=\n|\r(?!\n))/);

/**
 * The string index of a position. One past the end of its line, or of the text, is clamped.
 * @param {string} text
 * @param {Position} position
 * @param {Encoding} encoding
 */
export function indexOf(text, { line, character }, encoding) {
  const lines = linesOf(text);
  let index = lines.slice(0, line).join("").length;
  let column = 0;
  for (const point of (lines[line] ?? "").replace(/[\r\n]+$/, "")) {
    if (column >= character) break;
    column += width(point, encoding);
    index += point.length;
  }
  return index;
}
