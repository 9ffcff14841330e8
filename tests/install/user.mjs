// A user with an empty home, who has Node and npm but no Rust and no language server.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { assertAnswer, assertSays, places, reportOf } from "../support/expect.mjs";
import { environment } from "../support/launch.mjs";
import { withPi } from "../support/pi.mjs";
import { Family } from "../support/processes.mjs";
import { AGENT_DIR, REPO, USER_CONFIG, program, scratch } from "../support/scratch.mjs";
import { until } from "../support/wait.mjs";

export const skip = process.env.PI_LSP_INSTALL !== "1" && "needs PI_LSP_INSTALL=1, after `npm run pack`";

export const MANIFEST = JSON.parse(fs.readFileSync(path.join(REPO, "package.json"), "utf8"));

const PROJECT = {
  "tsconfig.json": { compilerOptions: { strict: true, module: "preserve", types: [] } },
  "greet.ts": "export function greet(name: string) {\n  return name;\n}\n",
  "main.ts": 'import { greet } from "./greet";\n\ngreet("pi");\n',
};

/** The real path of a program on this process's PATH. */
export function located(name) {
  const found = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
  assert.ok(found, `${name} is not on PATH`);
  return fs.realpathSync(found);
}

export class User {
  // The default wait is for people; on a busy machine it would turn a report into "not checked".
  home = scratch({ [USER_CONFIG]: { feedback: { waitMs: 120_000, atEnd: "off" } } }, "home");
  /** Where pi installs from npm. */
  npmFolder = path.join(this.home, AGENT_DIR, "npm");
  env;

  /** `env` is added to the user's environment. */
  constructor(env = {}) {
    const PATH = scratch({ ...program("node", [process.execPath]), ...program("npm", [process.execPath, located("npm")]) }, "bin");
    // `npm test` passes its own settings down.
    const inherited = Object.keys(process.env).filter((name) => /^npm_/i.test(name)).map((name) => [name, undefined]);
    this.env = { ...Object.fromEntries(inherited), PATH, CARGO_HOME: undefined, RUSTUP_HOME: undefined, npm_config_update_notifier: "false", ...env };
  }

  /** Runs a program, asserts that it succeeds and leaves no process, and returns what it printed. */
  async run([command, ...args], { cwd = this.home, env } = {}) {
    const options = { cwd, env: { ...environment(this.home), PI_OFFLINE: undefined, ...this.env, ...env } };
    const running = promisify(execFile)(command, args, options);
    const family = new Family(running.child.pid);
    // A process can be told from a stranger's only while its parent lives.
    const watching = setInterval(() => family.alive(), 200);
    const { stdout } = await running.finally(() => clearInterval(watching));
    await until(`the processes of ${command} have ended`, () => family.alive().length === 0);
    return stdout;
  }

  /** Runs one of pi's package commands, such as `install`. */
  pi(args, options) {
    return this.run([process.execPath, path.join(REPO, "node_modules/.bin/pi"), ...args], options);
  }

  /** Runs `body` with a pi that has only what this user installed, in a small TypeScript project. */
  withPi(body, { env, ...options } = {}) {
    return withPi({ files: PROJECT, home: this.home, extensions: [], env: { ...this.env, ...env }, ...options }, body);
  }
}

export async function assertFindsDefinition(pi) {
  assert.deepEqual(places(await pi.lsp("definition", { path: "main.ts", line: 3, symbol: "greet" })), ["greet.ts:1:17"]);
}

/** Asserts that pi starts with no complaint, finds a definition and reports a breaking edit. */
export async function assertWorks(pi) {
  assert.equal(pi.shown(), "");
  await assertFindsDefinition(pi);
  assertSays(reportOf(await pi.edit("greet.ts", "name: string", "name: number")), "main.ts", "not assignable");
  assertAnswer(await pi.diagnostics({ path: "main.ts" }), "not assignable");
}

/** Asserts that pi showed one message since `from`, which holds `mentions`, and that it goes on without the tools. */
export async function assertOff(pi, from, ...mentions) {
  const { text } = await pi.call("read", { path: "main.ts" });
  assertSays(text, 'greet("pi")');
  const messages = pi.ui("notify", from).map(({ message }) => message);
  assert.equal(messages.length, 1, messages.join("\n"));
  assertSays(messages[0], "pi-lspconfig is off", ...mentions);
  assert.deepEqual((await pi.tools()).filter(({ name }) => name.startsWith("lsp")), []);
}
