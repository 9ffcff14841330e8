// Real pi with real language servers. Those that npm installs always run; the others need
// PI_LSP_REAL=1, and then must be on PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe } from "node:test";
import { environment } from "./launch.mjs";
import { Pi, using } from "./pi.mjs";
import { go } from "./samples/go.mjs";
import { python } from "./samples/python.mjs";
import { rust } from "./samples/rust.mjs";
import { typescript } from "./samples/typescript.mjs";
import { REPO, USER_CONFIG, program, scratch, symlink } from "./scratch.mjs";
import { sharing } from "./shared.mjs";

const skip = process.env.PI_LSP_REAL !== "1" && "needs PI_LSP_REAL=1";
const OWN_TYPESCRIPT_5 = { "node_modules/typescript": symlink(path.join(REPO, "node_modules/typescript5")) };
const NO_TYPE_HIERARCHY = ["supertypes", "subtypes"];
const otherPythons = (id) => ["pyright", "basedpyright", "ty", "pyrefly"].filter((other) => other !== id);

/**
 * Each server by its id, with its `sample` project, the `files` and the `rivals` to disable that
 * make it the one to answer, and the operations and abilities that it `lacks`.
 */
export const SERVERS = {
  tsc: { sample: typescript, lacks: ["declaration", ...NO_TYPE_HIERARCHY] },
  "typescript-language-server": { sample: typescript, files: OWN_TYPESCRIPT_5, rivals: ["vtsls"], lacks: ["declaration", ...NO_TYPE_HIERARCHY] },
  vtsls: { sample: typescript, files: OWN_TYPESCRIPT_5, rivals: ["typescript-language-server"], lacks: ["declaration", ...NO_TYPE_HIERARCHY] },
  pyright: { sample: python, rivals: otherPythons("pyright"), lacks: ["implementation", "renameFile", "importFix", ...NO_TYPE_HIERARCHY] },
  basedpyright: { sample: python, rivals: otherPythons("basedpyright"), lacks: NO_TYPE_HIERARCHY },
  ty: { sample: python, rivals: otherPythons("ty"), lacks: ["organizeImports", "inferredReturns"], skip },
  gopls: { sample: go, lacks: ["declaration", "renameFile"], skip },
  "rust-analyzer": { sample: rust, lacks: ["organizeImports", ...NO_TYPE_HIERARCHY], skip },
};

// basedpyright installs a `pyright-langserver` too, and which of the two gets npm's link is chance.
const TRUE_PYRIGHT = scratch(program("pyright-langserver", [process.execPath, path.join(REPO, "node_modules/pyright/langserver.index.js")]), "bin");

/**
 * Starts a pi in which the server `id` answers. It takes the options of `Pi.start`, and `config` for
 * the user's config. By default the project is the server's sample, and is trusted.
 */
export function startWith(id, { config = {}, files = SERVERS[id].sample.files, env, ...options } = {}) {
  // The default wait is for people; on a busy machine it would turn reports into "not checked".
  const userConfig = { disabledServers: SERVERS[id].rivals, ...config, feedback: { waitMs: 120_000, atEnd: "off", ...config.feedback } };
  const home = scratch({ [USER_CONFIG]: userConfig }, "home");
  const PATH = [TRUE_PYRIGHT, environment(home).PATH].join(path.delimiter);
  return Pi.start({ files: { ...SERVERS[id].files, ...files }, home, env: { PATH, ...env }, args: ["--approve"], ...options });
}

/** Runs `body` with a pi from `startWith`, and stops it. */
export const withServer = async (id, options, body) => using(await startWith(id, options), body);

/**
 * Declares the same tests for every server. `declare` gets a stand-in for `it` and the server's
 * entry. The tests of one server share a pi; each begins a new conversation on the sample as it was.
 */
export function forEachServer(declare) {
  for (const [id, server] of Object.entries(SERVERS)) {
    describe(id, { skip: server.skip }, () => {
      const test = sharing(async () => ({ pi: await startWith(id) }));
      const afresh = (name, body) =>
        test(name, async ({ pi }) => {
          if (restore(pi, server.sample)) await pi.newSession();
          await body(pi);
        });
      declare(afresh, { id, ...server });
    });
  }
}

/** Puts back the sample's source files and removes any others. Returns whether that took anything. */
function restore(pi, { files, lib }) {
  const isSource = (file) => path.extname(file) === path.extname(lib);
  const present = fs.globSync("**/*", { cwd: pi.cwd, exclude: ["node_modules", "target"] }).map((file) => file.replaceAll(path.sep, "/"));
  const strays = present.filter((file) => isSource(file) && !(file in files));
  const changed = Object.entries(files).filter(([file, text]) => isSource(file) && !(pi.exists(file) && pi.read(file) === text));
  for (const file of strays) fs.rmSync(pi.path(file));
  pi.write(Object.fromEntries(changed));
  return strays.length + changed.length > 0;
}

/** Changes a file behind pi's back. */
export function change(pi, file, [oldText, newText]) {
  assert.ok(pi.read(file).includes(oldText), `${file} has no ${oldText}`);
  pi.write({ [file]: pi.read(file).replace(oldText, newText) });
}

/** Runs a compiler in the project. */
export function compile(pi, [command, ...args]) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd: pi.cwd, env: environment(pi.home), encoding: "utf8" });
  if (error) throw error;
  return { accepted: status === 0, output: stdout + stderr };
}

export function assertCompiles(pi, command) {
  const { accepted, output } = compile(pi, command);
  assert.ok(accepted, `the compiler rejects the project:\n${output}`);
}

/** The target of `name` on the first line of `file` that matches `line`. */
export function find(pi, file, line, name) {
  const lines = pi.read(file).split("\n");
  const index = lines.findIndex((text) => line.test(text));
  const before = lines[index].slice(0, lines[index].search(new RegExp(`\\b${name}\\b`)));
  return { path: file, line: index + 1, character: Array.from(before).length + 1 };
}

/** A target as `places` spells it. */
export const spell = ({ path: file, line, character }) => `${file}:${line}:${character}`;
