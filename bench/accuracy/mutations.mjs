// A project under mutation. Each line keeps its identity through edits and moves, which tells an
// old error from a new one with no use of the product's own matching.
import path from "node:path";
import { editCall } from "../../tests/support/pi.mjs";
import { scratch, writeFiles } from "../../tests/support/scratch.mjs";

/** How many mutations may stand at once. */
const DEPTH = 3;

/** @typedef {{ id: string, text: string }[]} Lines */

const join = (lines) => lines.map(({ text }) => text).join("\n");

export class Mutator {
  /** @type {Map<string, Lines>} */
  #files = new Map();
  /** The mutations not yet fixed, as `{ what, file, lines, movedTo? }`, where `lines` is the text before. */
  #standing = [];
  #language;
  #random;
  #staging = scratch({}, "staging");

  /** Plants an old error in about a third of the files. */
  constructor(files, language, random) {
    this.#language = language;
    this.#random = random;
    for (const [file, text] of Object.entries(files)) {
      const oldError = file.endsWith(language.extension) && random.chance(0.33) && language.oldError(file, this.#files.size);
      const lines = (oldError ? `${text}\n${oldError}\n` : text).split("\n");
      this.#files.set(file, lines.map((line, index) => ({ id: `${file}:${index + 1}`, text: line })));
    }
  }

  files() {
    return Object.fromEntries([...this.#files].map(([file, lines]) => [file, join(lines)]));
  }

  lineId(file, line) {
    return this.#files.get(file)?.[line - 1]?.id ?? `${file}:${line}?`;
  }

  /** The mutations not yet fixed. */
  standing() {
    return this.#standing.map(({ what }) => what);
  }

  /** Breaks something or fixes something. Returns `{ what, call }`, where `call` makes the same change in pi. */
  step() {
    const depth = this.#standing.length;
    if (depth === DEPTH || (depth > 0 && this.#random.chance(0.6))) return this.#fix();
    const kinds = Object.keys(this.#language.rewrites);
    const kind = this.#random.pick([...kinds, ...kinds, "delete", "move"]);
    const isBusy = (name) => this.#standing.some(({ file, movedTo }) => name === file || name === movedTo);
    const free = [...this.#files.keys()].filter((name) => name.endsWith(this.#language.extension) && !isBusy(name));
    return kinds.includes(kind) ? this.#rewrite(kind, free) : this.#remove(kind, free);
  }

  #rewrite(kind, free) {
    const [pattern, replacement] = this.#random.pick(this.#language.rewrites[kind]);
    const places = free.flatMap((file) => this.#files.get(file).flatMap(({ text }, index) => (pattern.test(text) ? [{ file, index }] : [])));
    const { file, index } = this.#random.pick(places);
    const lines = this.#files.get(file);
    const changed = { ...lines[index], text: lines[index].text.replace(pattern, replacement) };
    // Blank lines move the old errors below them.
    const blanks = Array.from({ length: this.#random.below(3) }, () => ({ id: "blank", text: "" }));
    const what = `${kind} at ${file}:${index + 1}: ${JSON.stringify(lines[index].text)} to ${JSON.stringify(join([...blanks, changed]))}`;
    this.#standing.push({ what, file, lines });
    return { what, call: this.#write(file, lines.toSpliced(index, 1, ...blanks, changed)) };
  }

  #remove(kind, free) {
    // Without its last file a Go package fails to load, and without its root a crate does: then no compiler names an error.
    const hasSibling = (file) => free.some((other) => other !== file && path.dirname(other) === path.dirname(file));
    const file = this.#random.pick(free.filter((name) => hasSibling(name) && name !== "src/lib.rs"));
    const lines = this.#files.get(file);
    const movedTo = kind === "move" ? path.posix.join(path.dirname(file), "moved", path.basename(file)) : undefined;
    const what = movedTo ? `mkdir -p ${path.dirname(movedTo)} && mv ${file} ${movedTo}` : `rm ${file}`;
    this.#standing.push({ what, file, lines, movedTo });
    this.#files.delete(file);
    if (movedTo) this.#files.set(movedTo, lines);
    return { what, call: ["bash", { command: what }] };
  }

  #fix() {
    const [{ what, file, lines, movedTo }] = this.#standing.splice(this.#random.below(this.#standing.length), 1);
    const call = this.#write(file, lines);
    this.#files.delete(movedTo);
    return { what: `undo ${what}`, call: movedTo ? ["bash", { command: `mv ${movedTo} ${file}` }] : call };
  }

  #write(file, lines) {
    const before = this.#files.get(file);
    const content = join(lines);
    this.#files.set(file, lines);
    if (this.#random.chance(0.5)) return before ? editCall(file, ...uniqueDifference(join(before), content)) : ["write", { path: file, content }];
    writeFiles(this.#staging, { next: content });
    const staged = path.join(this.#staging, "next");
    // In place, or by a rename as `sed -i` does.
    return ["bash", { command: this.#random.pick([`cat ${staged} > ${file}`, `cp ${staged} ${file}.new && mv ${file}.new ${file}`]) }];
  }
}

/** The part of `before` that differs, widened until `edit` finds it only once, and what replaces it. */
function uniqueDifference(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  for (let margin = 80; ; margin *= 2) {
    const part = (text) => text.slice(Math.max(0, head - margin), text.length - Math.max(0, tail - margin));
    const core = part(before).trim();
    if (before.indexOf(core) === before.lastIndexOf(core)) return [part(before), part(after)];
  }
}
