// Drives real pi as a model and a user would:
//
//   await withPi({ files: { "a.ts": "export const a = 1;\n" } }, async (pi) => {
//     const { text, details } = await pi.lsp("hover", { path: "a.ts", symbol: "a" });
//   });
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { launch } from "./launch.mjs";
import { Family } from "./processes.mjs";
import { Rpc } from "./rpc.mjs";
import { writeFiles } from "./scratch.mjs";
import { textOf, toPrompt } from "./script.mjs";
import { until } from "./wait.mjs";

/**
 * @typedef {object} Result One tool call.
 * @property {string} tool
 * @property {string} text What the model reads.
 * @property {object} [details]
 * @property {object} [structuredContent]
 * @property {boolean} isError
 * @property {number} durationMs From its start to its end, as the driver saw them: extensions' hooks count.
 * @property {number} [executeMs] pi's own measure of the tool's `execute()` alone.
 * @property {string[]} updates The partial results that it streamed.
 * @property {string} heard The `heard` of its run.
 *
 * @typedef {object} Run One prompt, until the agent has settled.
 * @property {Result[]} results In the order in which the calls began.
 * @property {string} heard What reached the model beside the prompt and the tool results.
 * @property {string} shown What the user was shown.
 * @property {number} turns How often the model was asked.
 * @property {number} durationMs
 */

/** Starts pi, runs `body` with it, and stops it. See `Pi.start` and `Pi.stop`. */
export async function withPi(options, body) {
  return using(await Pi.start(options), body);
}

/** Runs `body` with a started pi, and stops it. */
export async function using(pi, body) {
  let value;
  try {
    value = await body(pi);
  } catch (error) {
    await pi.stop().catch(() => {}); // The first failure is the one to report.
    throw error;
  }
  await pi.stop();
  return value;
}

/** A call of pi's `edit` tool, for `Pi.batch` and `Pi.run`. */
export const editCall = (file, oldText, newText) => ["edit", { path: file, edits: [{ oldText, newText }] }];

export class Pi {
  /** The working directory, the home folder, the process, and its `Rpc`. */
  cwd;
  home;
  child;
  rpc;
  /** From spawn to pi's first response. */
  startupMs;
  /** The answer to each confirm dialog. Other dialogs are dismissed. */
  confirm;
  #family;
  #stopped;

  /** @param {import("./launch.mjs").LaunchOptions & { confirm?: boolean }} options */
  static async start(options = {}) {
    const began = performance.now();
    const pi = Object.assign(new Pi(), launch(["--mode", "rpc"], options), { confirm: options.confirm ?? false });
    pi.rpc = new Rpc(pi.child, (record) => pi.#answerDialog(record));
    pi.#family = new Family(pi.child.pid);
    await pi.rpc.request({ type: "get_state" });
    pi.startupMs = performance.now() - began;
    return pi;
  }

  /**
   * Sends one prompt. The model answers with one assistant message for each batch of `[tool, arguments]` calls.
   * @returns {Promise<Run>}
   */
  async run(...batches) {
    const from = this.mark();
    const began = performance.now();
    const [settled] = await Promise.all([
      this.rpc.next(({ type }) => type === "agent_settled"),
      this.rpc.request({ type: "prompt", message: toPrompt(batches) }),
    ]);
    const records = this.rpc.records.slice(from);
    const replies = records.filter(({ type, message }) => type === "message_end" && message.role === "assistant");
    const heard = replies.map(({ message }) => textOf(message.content).trim()).filter(Boolean).join("\n");
    const results = records.filter(({ type }) => type === "tool_execution_start").map((start) => ({ ...resultOf(start, records), heard }));
    return { results, heard, shown: this.shown(from), turns: replies.length, durationMs: settled.at - began };
  }

  /** Makes `calls` in one assistant message, which pi runs in parallel. @returns {Promise<Result[]>} */
  async batch(...calls) {
    return (await this.run(calls)).results;
  }

  /** @returns {Promise<Result>} */
  async call(tool, args = {}) {
    return (await this.batch([tool, args]))[0];
  }

  lsp(operation, args = {}) {
    return this.call("lsp", { operation, ...args });
  }

  diagnostics(args = {}) {
    return this.call("lsp_diagnostics", args);
  }

  edit(file, oldText, newText) {
    return this.call(...editCall(file, oldText, newText));
  }

  bash(command) {
    return this.call("bash", { command });
  }

  /** Types a slash command, and returns what it showed. */
  async command(line) {
    const from = this.mark();
    const { disposition } = await this.rpc.request({ type: "prompt", message: line });
    assert.equal(disposition, "handled", `${line} is not a command`);
    return this.shown(from);
  }

  /** `/reload`. */
  reload() {
    return this.command("/test-reload");
  }

  /** `/new`. */
  newSession() {
    return this.rpc.request({ type: "new_session" });
  }

  /** Esc. */
  abort() {
    return this.rpc.request({ type: "abort" });
  }

  /** The active tools, as pi declares them to the model. */
  async tools() {
    return JSON.parse(await this.command("/test-tools"));
  }

  /** This moment, as a `from` for `shown` and `ui`. */
  mark() {
    return this.rpc.records.length;
  }

  /** The text of the notifications, widgets, messages and entries that the user was shown. */
  shown(from = 0) {
    return this.rpc.records.slice(from).flatMap(shownBy).join("\n");
  }

  /** The requests of one `ctx.ui` method, such as `notify`, `confirm` or `setStatus`. */
  ui(method, from = 0) {
    return this.rpc.records.slice(from).filter((record) => record.type === "extension_ui_request" && record.method === method);
  }

  /** The live processes that pi started, at any depth, as `{ pid, parent, command }`. */
  processes() {
    return this.#family.alive();
  }

  path(file) {
    return path.resolve(this.cwd, file);
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  exists(file) {
    return fs.existsSync(this.path(file));
  }

  /** Writes files behind pi's back, as an editor would. */
  write(files) {
    writeFiles(this.cwd, files);
  }

  /**
   * Quits pi, or kills it with `signal`. Asserts that it ended, that no process outlived it, that no
   * extension threw and that nothing was printed over its screen. It is safe to call twice.
   */
  stop({ signal } = {}) {
    return (this.#stopped ??= this.#stop(signal));
  }

  async #stop(signal) {
    this.processes(); // Once pi is gone, nothing tells that they were its children.
    if (signal) this.child.kill(signal);
    else this.child.stdin.end();
    const impatience = setTimeout(() => this.child.kill("SIGKILL"), 30_000);
    const exit = await this.rpc.exited;
    clearTimeout(impatience);
    await until("pi's processes have ended", () => this.processes().length === 0, 10_000).catch(() => {});
    const survivors = this.processes();
    for (const { pid } of survivors) killIfAlive(pid);

    assert.deepEqual(survivors, [], "processes outlived pi");
    if (!signal) assert.deepEqual(exit, { code: 0, signal: null }, `pi did not quit in order: ${this.rpc.stderr}`);
    assert.deepEqual(this.rpc.records.filter(({ type }) => type === "extension_error" || type === "stray"), []);
    assert.doesNotMatch(this.rpc.stderr, /panicked at/);
  }

  #answerDialog({ type, method, id }) {
    if (type !== "extension_ui_request") return;
    if (method === "confirm") this.rpc.send({ type: "extension_ui_response", id, confirmed: this.confirm });
    if (["select", "input", "editor"].includes(method)) this.rpc.send({ type: "extension_ui_response", id, cancelled: true });
  }
}

function resultOf(start, records) {
  const own = (type) => records.filter((record) => record.type === type && record.toolCallId === start.toolCallId);
  const [{ result, isError, durationMs, at }] = own("tool_execution_end");
  return {
    tool: start.toolName,
    text: textOf(result.content),
    details: result.details,
    structuredContent: result.structuredContent,
    isError,
    durationMs: at - start.at,
    executeMs: durationMs,
    updates: own("tool_execution_update").map(({ partialResult }) => textOf(partialResult.content)),
  };
}

function shownBy({ type, method, message, widgetLines = [], entry }) {
  if (method === "notify") return [message];
  if (method === "setWidget") return widgetLines;
  if (type === "message_end" && message.role === "custom" && message.display) return [textOf(message.content)];
  return type === "entry_appended" ? stringsIn(entry.data ?? (entry.display ? textOf(entry.content) : [])) : [];
}

const stringsIn = (value) => (typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn));

function killIfAlive(pid) {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}
