// What the server believes about the files. It reads one again only when the client says so,
// which is what lets a test catch a client that forgot to.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { check, parse } from "./language.mjs";
import { indexOf } from "./positions.mjs";

/** @import { Encoding } from "./index.js" */
/** @import { Word } from "./language.mjs" */
/** @import { Position, Range } from "./positions.mjs" */
/** @typedef {{ text: string, words: Word[], version?: number }} Source */

/**
 * One spelling for each file, whichever the client uses.
 * @param {string} uri
 */
const canonical = (uri) => pathToFileURL(fileURLToPath(uri)).href;

export class Project {
  /** While true, only open documents are known. */
  indexing = false;
  /** @type {Map<string, Source>} */
  opened = new Map();
  /** @type {Map<string, Source>} */
  #onDisk = new Map();
  #encoding;

  /** @param {Encoding} encoding */
  constructor(encoding) {
    this.#encoding = encoding;
  }

  /** @param {string} root */
  scan(root) {
    for (const name of fs.readdirSync(root, { recursive: true, encoding: "utf8" })) {
      this.reread(pathToFileURL(path.join(root, name)).href);
    }
  }

  /** @param {string} uri */
  reread(uri) {
    if (!uri.endsWith(".toy")) return;
    try {
      const text = fs.readFileSync(fileURLToPath(uri), "utf8").replace(/^\uFEFF/, "");
      this.#onDisk.set(canonical(uri), this.#source(uri, text));
    } catch {
      this.#onDisk.delete(canonical(uri));
    }
  }

  /** @param {{ uri: string, version: number, text: string }} document */
  open({ uri, version, text }) {
    this.opened.set(canonical(uri), { ...this.#source(uri, text), version });
  }

  /**
   * @param {{ uri: string, version: number }} document
   * @param {{ range?: Range, text: string }[]} changes
   */
  change({ uri, version }, changes) {
    let text = this.opened.get(canonical(uri))?.text ?? "";
    for (const { range, text: inserted } of changes) {
      const start = range ? indexOf(text, range.start, this.#encoding) : 0;
      const end = range ? indexOf(text, range.end, this.#encoding) : text.length;
      text = text.slice(0, start) + inserted + text.slice(end);
    }
    this.open({ uri, version, text });
  }

  /** @param {string} uri */
  close(uri) {
    this.opened.delete(canonical(uri));
    this.reread(uri);
  }

  /** Every word that it knows of. */
  words() {
    const sources = new Map([...(this.indexing ? [] : this.#onDisk), ...this.opened]);
    return [...sources.values()].flatMap(({ words }) => words);
  }

  /** @param {string} uri */
  wordsIn(uri) {
    return (this.opened.get(canonical(uri)) ?? this.#onDisk.get(canonical(uri)))?.words ?? [];
  }

  /**
   * The word at a position. Its end is not part of it, so that a column off by a few is noticed.
   * @param {{ textDocument: { uri: string }, position: Position }} params
   */
  wordAt({ textDocument, position: { line, character } }) {
    return this.wordsIn(textDocument.uri).find(({ range: { start, end } }) => start.line === line && start.character <= character && character < end.character);
  }

  /** @param {string} uri */
  problems(uri) {
    return check(this.wordsIn(uri), this.words());
  }

  /**
   * @param {string} uri
   * @param {string} text
   */
  #source(uri, text) {
    return { text, words: parse(canonical(uri), text, this.#encoding) };
  }
}
