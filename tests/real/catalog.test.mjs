// An entry is marked `tried` only while it passes here. `.ci/install-servers` puts the servers on PATH.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { describe, it } from "node:test";
import { assertAnswer, assertClean, assertStatus, filesOf } from "../support/expect.mjs";
import { environment } from "../support/launch.mjs";
import { withPi } from "../support/pi.mjs";
import { Family } from "../support/processes.mjs";
import { REPO, scratch } from "../support/scratch.mjs";
import { until } from "../support/wait.mjs";

const skip = process.env.PI_LSP_REAL !== "1" && "needs PI_LSP_REAL=1";
const CONFIG = path.join(REPO, "src/config");
const load = (folder, name) => JSON.parse(fs.readFileSync(path.join(CONFIG, folder, `${name}.json`), "utf8"));

const tried = fs
  .readdirSync(path.join(CONFIG, "servers"))
  .map((file) => path.basename(file, ".json"))
  .map((id) => ({ id, ...load("servers", id) }))
  .filter((server) => server.tried);

/** Runs `pi-lspconfig doctor` for one server. Gives its output, its exit code, and the family of its processes. */
async function doctor(id) {
  const options = { cwd: scratch(), env: environment(scratch({}, "home")), stdio: ["ignore", "pipe", "pipe"] };
  const child = spawn(process.execPath, [path.join(REPO, "ts/cli.mjs"), "doctor", id], options);
  const family = new Family(child.pid);
  // A process can be told from a stranger's only while its parent lives.
  const watching = setInterval(() => family.alive(), 100);
  const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  clearInterval(watching);
  return { output, errors, code, family };
}

describe("the tried servers", { skip }, () => {
  it("are at least 20", () => assert.ok(tried.length >= 20, `only ${tried.length}`));

  for (const { id, filetypes, strategies } of tried) {
    it(`${id} passes doctor and leaves no process`, async () => {
      const { definition, mistake } = load("probes", filetypes[0]);
      const checks = [
        ...(definition ? ["definition", "rendering"] : []),
        ...(mistake && strategies?.diagnostics !== "none" ? ["diagnostic", "freshness"] : []),
      ];
      assert.notDeepEqual(checks, [], "its probe asks nothing");

      const { output, errors, code, family } = await doctor(id);
      for (const check of checks) assert.match(output, new RegExp(`^${id} +${check} +ok\\b`, "m"), output + errors);
      assert.equal(code, 0, output + errors);
      await until(`${id}'s processes have ended`, () => family.alive().length === 0, 10_000);
    });
  }
});

describe("jdtls", { skip }, () => {
  it("shows the source behind a jdt: URI in the JDK, and writes nothing in the project", async () => {
    const { files } = load("probes", "java");
    await withPi({ files, args: ["--approve"] }, async (pi) => {
      const answer = await pi.lsp("definition", { path: "src/Use.java", symbol: "String" });
      assertAnswer(answer, "java.lang.String", /public final class String\b/);
      assert.deepEqual(filesOf(answer), ["java.lang.String (in java.base)"]);
      assertClean(await pi.diagnostics({ path: "src/Use.java" }));

      await pi.stop();
      const present = fs.readdirSync(pi.cwd, { recursive: true }).map((file) => file.replaceAll(path.sep, "/"));
      assert.deepEqual(present.sort(), [...Object.keys(files), "src"].sort());
    });
  });
});

describe("lua-language-server without trust", { skip }, () => {
  const { files, definition } = load("probes", "lua");
  const target = { path: definition.path, line: definition.line, symbol: definition.symbol };

  it("answers in a plain project", () =>
    withPi({ files }, async (pi) => assert.deepEqual(filesOf(await pi.lsp("definition", target)), [definition.isIn])));

  it("does not start in a project that names a plugin", () =>
    withPi({ files: { ...files, ".luarc.json": { "runtime.plugin": "plugin.lua" } } }, async (pi) => {
      assertStatus(await pi.lsp("definition", target), "untrusted");
      assert.deepEqual(pi.processes().filter(({ command }) => command.includes("lua-language-server")), []);
    }));
});
