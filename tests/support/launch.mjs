// Starts pi's real command line, cut off from the user's own home and settings.
import { spawn } from "node:child_process";
import os from "node:os";
import path from "node:path";
import { AGENT_DIR, REPO, scratch } from "./scratch.mjs";

const PI_CLI = path.join(REPO, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
const SCRIPTED_MODEL = path.join(import.meta.dirname, "scripted-model.ts");

/** Variables of the developer's shell that would change what the product does. */
const NOT_INHERITED = /^(PI_LSP.*|PATH|VIRTUAL_ENV|CONDA_PREFIX|CARGO_TARGET_DIR|NODE_TEST_CONTEXT)$/i;

/**
 * @typedef {object} LaunchOptions
 * @property {string} [cwd] The working directory. Default: a new scratch project that holds `files`.
 * @property {object} [files] A table of files, as for `writeFiles`.
 * @property {string | object} [home] A home folder, or a table of files for a new one.
 * @property {string[]} [extensions] What to load with `-e`. Default: this checkout. `[]` is bare pi.
 * @property {string[]} [args] More arguments for pi, such as `--approve`.
 * @property {object} [env] Overrides pi's environment; `undefined` removes a variable.
 * @property {string[]} [runtime] The command that runs pi's script. Default: this Node.
 */

/** Spawns pi with `modeArgs` and the scripted model. Returns `{ child, cwd, home }`. */
export function launch(modeArgs, options) {
  const { files, cwd = scratch(files), extensions = [REPO], args = [], env = {}, runtime = [process.execPath] } = options;
  const home = typeof options.home === "string" ? options.home : scratch(options.home, "home");
  const loads = [SCRIPTED_MODEL, ...extensions].flatMap((source) => ["-e", source]);
  const argv = [...runtime.slice(1), PI_CLI, "--no-session", "--model", "scripted/scripted", ...loads, ...args, ...modeArgs];
  return { child: spawn(runtime[0], argv, { cwd, env: { ...environment(home), ...env } }), cwd, home };
}

/** pi's environment with `home` as the home folder. The language servers of this checkout are on its PATH. */
export function environment(home) {
  return {
    // Toolchains would look for these in the scratch home, and start from nothing.
    CARGO_HOME: path.join(os.homedir(), ".cargo"),
    RUSTUP_HOME: path.join(os.homedir(), ".rustup"),
    GOCACHE: path.join(os.tmpdir(), "pi-lspconfig-go-build"),
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name))),
    PATH: [path.dirname(process.execPath), process.env.PATH, path.join(REPO, "node_modules/.bin")].join(path.delimiter),
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: path.join(home, ".config"),
    PI_CODING_AGENT_DIR: path.join(home, AGENT_DIR),
    PI_OFFLINE: "1",
    PI_TELEMETRY: "0",
    GOPROXY: "off",
    GOTOOLCHAIN: "local",
    CARGO_NET_OFFLINE: "true",
  };
}
