// The truth about a state of a project. The compiler works in a copy, so the product never sees it run.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { scratch, writeFiles } from "../../tests/support/scratch.mjs";
import { cached } from "./corpus.mjs";

export class Oracle {
  #compiler;
  #cwd = scratch();
  #written = {};
  #version;

  constructor(compiler) {
    this.#compiler = compiler;
  }

  async version() {
    return (this.#version ??= (await this.#run([this.#compiler.version])).stdout.trim());
  }

  /**
   * A compiler says the same of the same files, so its output is kept for later runs.
   * @returns {Promise<import("./compilers.mjs").Verdict>}
   */
  async check(files) {
    const { args, read } = this.#compiler;
    const state = [await this.version(), args, Object.keys(files).sort().map((file) => [file, files[file]])];
    const output = await cached(`verdicts/${createHash("sha256").update(JSON.stringify(state)).digest("hex")}`, () => {
      this.#lay(files);
      return this.#run(args);
    });
    const verdict = { unseen: [], ...read({ ...output, files }) };
    if (output.failed && verdict.errors.length === 0) throw new Error(`the compiler failed and named no error:\n${output.stdout}${output.stderr}`);
    return verdict;
  }

  #lay(files) {
    for (const file of Object.keys(this.#written)) if (!(file in files)) fs.rmSync(path.join(this.#cwd, file));
    writeFiles(this.#cwd, Object.fromEntries(Object.entries(files).filter(([file, text]) => this.#written[file] !== text)));
    this.#written = files;
  }

  #run(args) {
    const [command, ...first] = this.#compiler.program;
    const options = { cwd: this.#cwd, maxBuffer: 1 << 28, env: { ...process.env, CARGO_TARGET_DIR: "target" } };
    return new Promise((resolve, reject) => {
      execFile(command, [...first, ...args], options, (error, stdout, stderr) => {
        if (error && typeof error.code !== "number") reject(error);
        else resolve({ failed: Boolean(error), stdout, stderr, cwd: this.#cwd });
      });
    });
  }
}
