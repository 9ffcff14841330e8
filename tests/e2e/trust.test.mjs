// Nothing that a project supplies runs without a yes.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { assertAnswer, assertOmits, assertSays, assertStatus } from "../support/expect.mjs";
import { withPi } from "../support/pi.mjs";
import { AGENT_DIR, program, scratch, writeFiles } from "../support/scratch.mjs";
import { APPLE, FILES, printMode, toySetup, withToy } from "../support/toy.mjs";

const SETTINGS = `${AGENT_DIR}/settings.json`;
const MARKING_CONFIG = 'import fs from "node:fs";\nfs.writeFileSync("config-ran", "");\nexport default {};\n';

/** A project that supplies the toy server's binary, and a home that can be used again. */
function localServer({ files, home, ...rest } = {}) {
  const { server, options } = toySetup({ spec: { cmd: ["toy-ls"] }, home, ...rest });
  const cwd = scratch({ ...FILES, ...program("node_modules/.bin/toy-ls", server.spec.cmd), ...files });
  return { server, options: { ...options, cwd, home: scratch(options.home, "home") } };
}

const WITH_CONFIG = { "pi-lspconfig.config.ts": MARKING_CONFIG };

/** Saves one of pi's own trust decisions. */
const savePiDecision = ({ home, cwd }, decision) => writeFiles(home, { [`${AGENT_DIR}/trust.json`]: { [cwd]: decision } });

const YESES = {
  "--approve": { args: ["--approve"] },
  'defaultProjectTrust: "always"': { home: { [SETTINGS]: { defaultProjectTrust: "always" } } },
  "a decision that pi saved": { saved: true },
};
for (const [name, { saved, ...setup }] of Object.entries(YESES)) {
  it(`${name} is a yes, with no question`, async () => {
    const { options } = localServer({ ...setup, files: WITH_CONFIG });
    if (saved) savePiDecision(options, saved);
    await withPi(options, async (pi) => {
      assertAnswer(await pi.lsp("definition", APPLE));
      assert.deepEqual([pi.exists("config-ran"), pi.ui("confirm")], [true, []]);
    });
  });
}

const NOES = {
  "--no-approve": { args: ["--no-approve"] },
  'defaultProjectTrust: "never"': { home: { [SETTINGS]: { defaultProjectTrust: "never" } } },
  "a refusal that pi saved": { saved: false },
};
for (const [name, { saved, ...setup }] of Object.entries(NOES)) {
  it(`${name} is a no, with no question`, async () => {
    const { server, options } = localServer({ ...setup, files: WITH_CONFIG, confirm: true });
    if (saved !== undefined) savePiDecision(options, saved);
    await withPi(options, async (pi) => {
      assertStatus(await pi.lsp("definition", APPLE), "untrusted", /trust|approve/);
      assert.deepEqual([pi.exists("config-ran"), server.starts(), pi.ui("confirm")], [false, [], []]);
    });
  });
}

it("our question comes when first needed, once, and a yes is saved", async () => {
  const { options } = localServer({ confirm: true });
  await withPi(options, async (pi) => {
    await pi.bash("true");
    assert.deepEqual(pi.ui("confirm"), []);
    const calls = Array.from({ length: 4 }, () => ["lsp", { operation: "definition", ...APPLE }]);
    for (const result of await pi.batch(...calls)) assertAnswer(result);
    assert.equal(pi.ui("confirm").length, 1);
    assertSays(JSON.stringify(pi.ui("confirm")), path.basename(pi.cwd));
  });
  assert.ok(!fs.existsSync(path.join(options.home, AGENT_DIR, "trust.json")), "pi's own decisions are not ours to write");
  await withPi({ ...options, confirm: false }, async (pi) => {
    assertAnswer(await pi.lsp("definition", APPLE));
    assert.deepEqual(pi.ui("confirm"), []);
  });
});

it("a yes to our question loads the project's config", async () => {
  await withPi(localServer({ files: WITH_CONFIG, confirm: true }).options, async (pi) => {
    assertAnswer(await pi.lsp("definition", APPLE));
    assert.equal(pi.exists("config-ran"), true);
  });
});

it("after a no to our question nothing runs, the skip is said once, and /lsp trust undoes it", async () => {
  const { server, options } = localServer({ files: WITH_CONFIG });
  await withPi(options, async (pi) => {
    await pi.call("read", { path: "fruit.toy" });
    assertStatus(await pi.lsp("definition", APPLE), "untrusted", "/lsp trust");
    assertStatus(await pi.diagnostics({ path: "fruit.toy" }), "untrusted");
    assert.deepEqual([pi.exists("config-ran"), server.starts(), pi.ui("confirm").length], [false, [], 1]);
    assert.equal(pi.ui("notify").filter(({ message }) => message.includes("pi-lspconfig.config.ts")).length, 1, pi.shown());

    assertSays((await pi.edit("fruit.toy", "def pear", "def plum")).text, /trust/);
    assertOmits((await pi.edit("fruit.toy", "def plum", "def pear")).text, /trust|no (new )?errors/i);

    pi.confirm = true;
    await pi.command("/lsp trust");
    assertAnswer(await pi.lsp("definition", APPLE));
  });
});

it("with no UI there is no question and no yes", async () => {
  const { server, options } = localServer({ files: WITH_CONFIG });
  assert.deepEqual(await printMode(options, [["lsp", { operation: "definition", ...APPLE }]]), { code: 0, statuses: ["untrusted"] });
  assert.deepEqual([fs.existsSync(path.join(options.cwd, "config-ran")), server.starts()], [false, []]);
});

it("a project's binary is not run without a yes even when PATH leads to it", async () => {
  const { server, options } = localServer({ args: ["--no-approve"] });
  const PATH = [path.join(options.cwd, "node_modules/.bin"), process.env.PATH].join(path.delimiter);
  await withPi({ ...options, env: { PATH } }, async (pi) => {
    assertStatus(await pi.lsp("definition", APPLE), "untrusted");
    assert.deepEqual(server.starts(), []);
  });
});

it("a root outside the working directory needs its own yes, and is never warmed", async () => {
  const { server, options } = localServer({ args: ["--approve"] });
  const elsewhere = scratch({ ...FILES, ...program("node_modules/.bin/toy-ls", server.spec.cmd) }, "elsewhere");
  const target = { ...APPLE, path: path.join(elsewhere, "basket.toy") };
  await withPi(options, async (pi) => {
    await pi.call("read", { path: target.path });
    assertAnswer(await pi.lsp("definition", APPLE));
    assert.deepEqual(pi.ui("confirm"), []);
    assertStatus(await pi.lsp("definition", target), "untrusted");
    assertSays(JSON.stringify(pi.ui("confirm")), "elsewhere");
    assert.deepEqual(server.starts().map(({ cwd }) => cwd), [pi.cwd]);
  });
});

const KEYS = ["ANTHROPIC_API_KEY", "ANTHROPIC_OAUTH_TOKEN", "OPENAI_API_KEY", "GEMINI_API_KEY", "COPILOT_GITHUB_TOKEN", "AWS_BEARER_TOKEN_BEDROCK", "HF_TOKEN"];
it(
  "the user's own server runs with no yes and no API keys, and /lsp-config masks its env",
  withToy(
    {
      args: ["--no-approve"],
      env: { ...Object.fromEntries(KEYS.map((name) => [name, "not-a-real-key"])), TOY_COLOUR: "red" },
      spec: { env: { TOY_LICENCE: "made-up-licence" } },
      script: { recordEnv: [...KEYS, "TOY_COLOUR", "TOY_LICENCE"] },
    },
    async ({ pi, server }) => {
      assertAnswer(await pi.lsp("definition", APPLE));
      assert.deepEqual(server.starts()[0].env, { TOY_COLOUR: "red", TOY_LICENCE: "made-up-licence" });
      assertSays(await pi.command("/lsp-config toy"), "TOY_LICENCE");
      for (const command of ["/lsp-config", "/lsp-status", "/lsp logs toy", "/lsp"]) await pi.command(command);
      assertOmits(pi.shown(), "made-up-licence");
    },
  ),
);
