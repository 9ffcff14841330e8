// Config files: where they are read, how they merge, and what happens to a bad one.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { fakeServer } from "../../testing/index.mjs";
import { assertAnswer, assertOmits, assertSays, assertStatus, count, filesOf } from "../support/expect.mjs";
import { APPLE, sharingToy, withToy } from "../support/toy.mjs";

const TRUSTED = { args: ["--approve"] };
const servedSettings = (server) => server.received("workspace/configuration").at(-1).result[0];

it(
  "the user's, the project's and the .pi config merge, in that order",
  withToy(
    {
      ...TRUSTED,
      spec: { settings: { toy: { kept: 1, dropped: 2, list: [1, 2], deep: { user: true }, winner: "user" } } },
      files: {
        "pi-lspconfig.config.ts": `import { defineConfig } from "pi-lspconfig";
          const winner: string = "project";
          export default defineConfig({ servers: { toy: { settings: { toy: { kept: undefined, dropped: null, list: [9], deep: { project: true }, winner } } } } });`,
        ".pi/pi-lspconfig.config.json": { servers: { toy: { settings: { toy: { winner: ".pi" } } } } },
      },
    },
    async ({ pi, server }) => {
      assertAnswer(await pi.lsp("definition", APPLE));
      assert.deepEqual(servedSettings(server), { kept: 1, list: [9], deep: { user: true, project: true }, winner: ".pi" });
    },
  ),
);

describe("a project's config", () => {
  const test = sharingToy({ ...TRUSTED, script: { recordEnv: ["TOY_MODE"] } });
  /** Starts a session with `source` as the project's config, and returns what the user was told. */
  const load = (pi, source, name = "pi-lspconfig.config.ts") => {
    pi.write({ [name]: source });
    return pi.reload();
  };

  test("a server that no file can start is named, in JSON with comments", async ({ pi }) => {
    const source = '{ // mine\n"servers": { "lost": { "cmd": ["lost-ls"], "filetypes": ["nowhere"], }, }, }';
    assertSays(await load(pi, source, "pi-lspconfig.config.json"), "lost will never start", "languageIds");
  });

  test("is read again at each session start, in each format", { "package.json": { type: "module" } }, async ({ pi, server }) => {
    for (const [round, extension] of ["ts", "ts", "js", "js", "mjs", "mjs", "json"].entries()) {
      const name = `pi-lspconfig.config.${extension}`;
      const config = JSON.stringify({ servers: { toy: { settings: { toy: { round } } } } });
      const module = `import { defineConfig } from "pi-lspconfig";\nexport default defineConfig(${config});`;
      await load(pi, extension === "json" ? config : module, name);
      assertAnswer(await pi.lsp("definition", APPLE));
      assert.deepEqual(servedSettings(server), { round });
      fs.rmSync(pi.path(name));
    }
  });

  test("gives the server its environment, options and capabilities", async ({ pi, server }) => {
    await load(pi, 'export default { servers: { toy: { env: { TOY_MODE: "brisk" }, initOptions: { size: 3 }, capabilities: { experimental: { toys: true } } } } };');
    assertAnswer(await pi.lsp("definition", APPLE));
    const { initializationOptions, capabilities } = server.received("initialize").at(-1).params;
    assert.deepEqual([server.starts().at(-1).env, initializationOptions, capabilities.experimental.toys], [{ TOY_MODE: "brisk" }, { size: 3 }, true]);
    assert.equal(capabilities.general.positionEncodings[0], "utf-16");
  });

  test("answers workspace/configuration by section", async ({ pi, server }) => {
    const items = [{ section: "toy.deep" }, { section: "absent" }, { section: "" }, {}];
    const settings = { toy: { deep: { size: 3 } } };
    server.react({ "textDocument/definition": { ask: [{ method: "workspace/configuration", params: { items } }] } });
    await load(pi, `export default ${JSON.stringify({ servers: { toy: { settings } } })};`);
    assertAnswer(await pi.lsp("definition", APPLE));
    assert.deepEqual(server.received("workspace/configuration").at(-1).result, [{ size: 3 }, null, settings, settings]);
  });

  test("may compute cmd and rootDir", { "inner/deep/a.toy": "def kiwi\n" }, async ({ pi, server }) => {
    await load(pi, `import path from "node:path";
      export default { servers: { toy: {
        cmd: ({ serverId, root, cwd }) => [...${JSON.stringify(server.spec.cmd)}, serverId, root, cwd],
        rootDir: async (file, { cwd, ceiling }) => path.join(cwd === ceiling ? cwd : "/", path.relative(cwd, file).split(path.sep)[0]),
      } } };`);
    assertAnswer(await pi.lsp("definition", { path: "inner/deep/a.toy", symbol: "kiwi" }));
    assert.deepEqual(server.starts().at(-1).args, ["toy", pi.path("inner"), pi.cwd]);
    assert.equal(path.resolve(fileURLToPath(server.received("initialize").at(-1).params.rootUri)), pi.path("inner"));
  });

  test("whose function throws fails the call, in its words", async ({ pi }) => {
    await load(pi, 'export default { servers: { toy: { rootDir() { throw new Error("lost my way"); } } } };');
    const { isError, text } = await pi.lsp("definition", APPLE);
    assert.equal(isError, true);
    assertSays(text, "lost my way");
  });

  const CLAIMED = { "a.plaything": "BAD1\n", Toyfile: "BAD2\n", "specs/b.txt": "BAD3\n", "c.py": "BAD4\n" };
  test("maps extensions, names and globs to languages, over the built-in map", CLAIMED, async ({ pi }) => {
    await load(pi, 'export default { languageIds: { ".plaything": "toy", Toyfile: "toy", "**/specs/*.txt": "toy", ".py": "toy" } };');
    for (const file of Object.keys(CLAIMED)) assert.deepEqual(filesOf(await pi.diagnostics({ path: file })), [file]);
  });

  test("picks the installed server with the highest priority", async ({ pi }) => {
    const better = fakeServer({ on: { "textDocument/hover": { result: { contents: "from the better one" } } } });
    const servers = { better: { ...better.spec, priority: 500 }, best: { ...better.spec, cmd: ["toy-ls-absent"], priority: 900 } };
    await load(pi, `export default ${JSON.stringify({ servers })};`);
    assertAnswer(await pi.lsp("hover", APPLE), "from the better one");
  });

  test("deletes a server with null", async ({ pi }) => {
    await load(pi, "export default { servers: { toy: null } };");
    assertStatus(await pi.lsp("definition", APPLE), "no_server");
  });

  test("sets the default cut", async ({ pi }) => {
    await load(pi, "export default { defaults: { maxResults: 2 } };");
    assert.equal(assertAnswer(await pi.lsp("references", APPLE)).details.locations.length, 2);
  });

  test("can switch everything off", async ({ pi }) => {
    await load(pi, "export default { enabled: false };");
    await assertOff(pi);
  });

  const INVALID = {
    "throws": ['throw new Error("no such luck");', "no such luck"],
    "does not parse": ["export default {{{"],
    "exports no object": ["export default 7;"],
    "has an unknown key": ['export default { disabledServers: ["toy"], readonly: true };', "readonly", "readOnly"],
    "has an unknown key in a server": ['export default { servers: { toy: { filetype: ["x"] } } };', "servers.toy", "filetypes"],
    "has a value of the wrong type": ['export default { defaults: { maxResults: "many" } };', "defaults.maxResults"],
    "has a value that is no option": ['export default { feedback: { atEnd: "autofx" } };', "atEnd", "autofix"],
    "has a command as one string": ['export default { servers: { toy: { cmd: "toy-ls --stdio" } } };', "cmd"],
    "has a new server with no command": ['export default { servers: { other: { filetypes: ["toy"] } } };', "other", "cmd"],
  };
  for (const [what, [source, ...mentions]] of Object.entries(INVALID)) {
    test(`that ${what} is skipped with one message, and the rest works`, async ({ pi }) => {
      const from = pi.mark();
      await load(pi, source);
      assertAnswer(await pi.lsp("definition", APPLE));
      assertSays(pi.shown(from), ...mentions);
      assert.equal(pi.ui("notify", from).filter(({ message }) => message.includes("pi-lspconfig.config.ts")).length, 1, pi.shown(from));
    });
  }

  test("that is broken JSON is skipped by name", async ({ pi }) => {
    assertSays(await load(pi, '{ "enabled": false, ', "pi-lspconfig.config.json"), "pi-lspconfig.config.json");
    assertAnswer(await pi.lsp("definition", APPLE));
  });
});

async function assertOff(pi) {
  // The tools may be withdrawn; where they stay, they must say why they do nothing.
  if ((await pi.tools()).some(({ name }) => name === "lsp")) assertStatus(await pi.lsp("definition", APPLE), "disabled");
  assert.equal(count((await pi.edit("fruit.toy", "def pear", "BAD1")).text, "\n"), 0);
}

for (const [name, setup] of Object.entries({ "PI_LSP=off": { env: { PI_LSP: "off" } }, "--lsp-disable": { args: ["--lsp-disable"] } })) {
  it(
    `${name} overrides the files`,
    withToy({ ...setup, config: { enabled: true, autoStart: "eager" } }, async ({ pi, server }) => {
      await assertOff(pi);
      assert.deepEqual(server.starts(), []);
    }),
  );
}

it(
  "PI_LSP_MODE and PI_LSP_MAX override the files",
  withToy({ env: { PI_LSP_MODE: "autofix", PI_LSP_MAX: "2" }, config: { feedback: { afterEdit: false, atEnd: "off", max: 20 } } }, async ({ pi }) => {
    const { heard } = await pi.call("write", { path: "bad.toy", content: "BAD1\nBAD2\nBAD3\nBAD4\n" });
    assert.equal(count(heard, "is not allowed"), 2, heard);
  }),
);

it(
  "--lsp-log keeps the traffic for /lsp logs, off pi's screen",
  withToy({ args: ["--lsp-log", "trace"] }, async ({ pi }) => {
    assertAnswer(await pi.lsp("definition", APPLE));
    assertSays(await pi.command("/lsp logs toy"), "textDocument/definition");
    assertOmits(pi.rpc.stderr, "textDocument/definition");
  }),
);
