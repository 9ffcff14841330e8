// The folder through which a test and its fake server talk. Files need no port, and outlive a crash.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** @import { Reaction, Script } from "./index.js" */

export class Control {
  #folder;
  /** Holds the gates and counters, which last as long as one script. */
  #state;

  /** @param {string} folder */
  constructor(folder) {
    this.#folder = folder;
    this.#state = path.join(folder, "state");
  }

  /** @param {Script} script */
  setScript(script) {
    fs.mkdirSync(this.#state, { recursive: true });
    for (const name of fs.readdirSync(this.#state)) fs.rmSync(path.join(this.#state, name));
    // Renamed into place, since a running server may be reading it.
    const draft = path.join(this.#folder, "script.draft");
    fs.writeFileSync(draft, JSON.stringify(script));
    fs.renameSync(draft, path.join(this.#folder, "script.json"));
  }

  /** @returns {Script} */
  script() {
    return JSON.parse(fs.readFileSync(path.join(this.#folder, "script.json"), "utf8"));
  }

  /**
   * Uses up the next reaction to `method`.
   * @param {string} method
   * @returns {Reaction}
   */
  takeReaction(method) {
    const reactions = this.script().on?.[method] ?? {};
    if (!Array.isArray(reactions)) return reactions;
    const tally = this.#stateFile("tally", method);
    fs.appendFileSync(tally, "|");
    return reactions[Math.min(fs.statSync(tally).size, reactions.length) - 1] ?? {};
  }

  /** @param {string} gate */
  open(gate) {
    fs.writeFileSync(this.#stateFile("gate", gate), "");
  }

  /** @param {string} gate */
  async opened(gate) {
    while (!fs.existsSync(this.#stateFile("gate", gate))) await sleep(10);
  }

  /**
   * @param {"received" | "starts"} log
   * @param {object} entry
   */
  append(log, entry) {
    fs.appendFileSync(path.join(this.#folder, log), `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
  }

  /**
   * @param {"received" | "starts"} log
   * @returns {any[]}
   */
  read(log) {
    const file = path.join(this.#folder, log);
    const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n") : [];
    // What follows the last line end is nothing, or a line still being written.
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }

  /**
   * @param {string} kind
   * @param {string} name
   */
  #stateFile(kind, name) {
    return path.join(this.#state, `${kind}-${encodeURIComponent(name)}`);
  }
}
