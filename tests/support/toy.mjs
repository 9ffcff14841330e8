// Real pi with the fake server in the user's own config, on a small project in the toy language.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { fakeServer } from "../../testing/index.mjs";
import { launch } from "./launch.mjs";
import { Pi, using } from "./pi.mjs";
import { Rpc } from "./rpc.mjs";
import { REPO, USER_CONFIG } from "./scratch.mjs";
import { toPrompt } from "./script.mjs";
import { sharing } from "./shared.mjs";

export const FILES = {
  "toy.root": "",
  "fruit.toy": "def apple\ndef pear apple\n",
  "basket.toy": "from fruit use apple\n😀é pear apple apple\n",
};

/** A target in `FILES`, and every place that has its name. */
export const APPLE = { path: "basket.toy", line: 2, symbol: "apple" };
export const APPLES = ["basket.toy:1:16", "basket.toy:2:9", "basket.toy:2:15", "fruit.toy:1:5", "fruit.toy:2:10"];

/** For `extensions`: the product, and the tools of probe-tools.ts. */
export const WITH_PROBE_TOOLS = [REPO, path.join(import.meta.dirname, "probe-tools.ts")];

/** An LSP range within one line, and a text edit over it. */
export const range = (line, from, to) => ({ start: { line, character: from }, end: { line, character: to } });
export const textEdit = (line, from, to, newText) => ({ range: range(line, from, to), newText });

/**
 * The options of `Pi.start` for a toy project, and its fake `server`. Beside those options it takes
 * `script` for the server, `spec` to lay over its entry, and `config` to lay over the user's config.
 */
export function toySetup({ script, spec, config = {}, files, home, ...options } = {}) {
  const server = fakeServer(script);
  const userConfig = {
    ...server.config,
    ...config,
    servers: { toy: { ...server.spec, ...spec }, ...config.servers },
    // The default is for people; on a busy machine it would turn reports into "not checked".
    feedback: { waitMs: 20_000, ...config.feedback },
  };
  return { server, options: { files: { ...FILES, ...files }, home: { [USER_CONFIG]: userConfig, ...home }, ...options } };
}

async function startToy(setup) {
  const { server, options } = toySetup(setup);
  const pi = await Pi.start(options);
  pi.rpc.patienceMs = 60_000;
  return { pi, server };
}

/** A test's body that runs with `{ pi, server }` of its own. */
export const withToy = (setup, body) => async (t) => {
  const toy = await startToy(setup);
  await using(toy.pi, () => body(toy, t));
};

/**
 * Returns a stand-in for `it`, whose tests share `{ pi, server }`. Each gets a new conversation, the
 * server's first reactions, and a project of `FILES` and the files that it lists: `(name, files?, body)`.
 */
export function sharingToy(setup = {}) {
  const test = sharing(() => startToy(setup));
  let used = false;
  return (name, ...rest) => {
    const [body, files] = rest.reverse();
    test(name, async (toy, t) => {
      const { pi, server } = toy;
      server.react(setup.script?.on ?? {});
      for (const entry of fs.readdirSync(pi.cwd)) if (entry !== "toy.root") fs.rmSync(pi.path(entry), { recursive: true });
      pi.write({ ...FILES, ...setup.files, ...files });
      if (used) await pi.newSession();
      used = true;
      await body(toy, t);
    });
  };
}

/** The text of every file in the project, by path. */
export function snapshot(pi) {
  const entries = fs.readdirSync(pi.cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries.map(({ parentPath, name }) => path.relative(pi.cwd, path.join(parentPath, name)).replaceAll(path.sep, "/"));
  return Object.fromEntries(files.map((file) => [file, fs.readFileSync(pi.path(file), "latin1")]));
}

/** Whether the process of one of `server.starts()` still runs. */
export function isRunning({ pid }) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Rewrites the user's config file with what `change` makes of it. */
export function changeUserConfig(pi, change) {
  const file = path.join(pi.home, USER_CONFIG);
  const config = JSON.parse(fs.readFileSync(file, "utf8"));
  change(config);
  fs.writeFileSync(file, JSON.stringify(config));
}

/** Plays one batch in `pi -p`, which has no UI and must end by itself. Returns its exit code and the calls' statuses. */
export async function printMode(options, batch) {
  const { child } = launch(["--mode", "json", "-p", toPrompt([batch])], options);
  const { records, exited } = new Rpc(child, () => {});
  child.stdin.end();
  const impatience = setTimeout(() => child.kill("SIGKILL"), 60_000);
  const [{ code }] = await Promise.all([exited, once(child.stdout, "close")]);
  clearTimeout(impatience);
  return { code, statuses: records.filter(({ type }) => type === "tool_execution_end").map(({ result }) => result.details?.status) };
}
