// Temporary folders for projects and homes. They are removed when the process exits.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** The checkout that holds these tests. */
export const REPO = path.resolve(import.meta.dirname, "../..");

/** Where pi keeps its settings, relative to a scratch home. */
export const AGENT_DIR = ".pi/agent";

/** The user's own config file, relative to a scratch home. */
export const USER_CONFIG = `${AGENT_DIR}/pi-lspconfig.config.json`;

const made = [];
process.on("exit", () => {
  for (const dir of made) fs.rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
});

class Symlink {
  constructor(target) {
    this.target = target;
  }
}

/** Stands for a symbolic link in a table of files. A relative `target` starts at the link's folder. */
export const symlink = (target) => new Symlink(target);

/** A table of files with one program, `file`, that runs `argv`. On Windows it is a `.cmd` shim, as npm makes. */
export function program(file, argv) {
  const command = argv.map((word) => `"${word}"`).join(" ");
  return process.platform === "win32" ? { [`${file}.cmd`]: `@${command} %*\r\n` } : { [file]: `#!/bin/sh\nexec ${command} "$@"\n` };
}

/**
 * Writes a table of files under `dir`. A value is text, a Buffer, a `symlink()`, or an object to
 * write as JSON. Text that starts with `#!` is made executable.
 */
export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(dir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (content instanceof Symlink) fs.symlinkSync(content.target, file);
    else if (Buffer.isBuffer(content)) fs.writeFileSync(file, content);
    else if (typeof content === "string") fs.writeFileSync(file, content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
    else fs.writeFileSync(file, `${JSON.stringify(content, null, 2)}\n`);
  }
}

/**
 * Makes a folder called `name` that holds `files`, and returns its real path. Its parent is
 * private too, so `../x` is a safe place for a file outside the project.
 */
export function scratch(files = {}, name = "project") {
  const parent = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), "pi-lsp-")));
  made.push(parent);
  const dir = path.join(parent, name);
  fs.mkdirSync(dir, { recursive: true });
  writeFiles(dir, files);
  return dir;
}
