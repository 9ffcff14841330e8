// The slash commands.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { assertAnswer, assertOmits, assertSays, count, readIn, reportOf } from "../support/expect.mjs";
import { APPLE, isRunning, sharingToy } from "../support/toy.mjs";
import { until } from "../support/wait.mjs";

const lineWith = (text, word) => text.split("\n").find((line) => line.includes(word)) ?? "";

describe("commands", () => {
  const absent = { cmd: ["puzzle-ls-absent"], filetypes: ["puzzle"], installCommand: "fetch-puzzles --all" };
  const test = sharingToy({ config: { servers: { puzzle: absent }, feedback: { atEnd: "off" } }, args: ["--approve"] });
  const answering = async ({ pi, server }) => {
    assertAnswer(await pi.lsp("definition", APPLE));
    return server.starts().at(-1);
  };

  test("pi knows all five", async ({ pi }) => {
    const { commands } = await pi.rpc.request({ type: "get_commands" });
    const names = commands.map(({ name }) => name).filter((name) => name.startsWith("lsp"));
    assert.deepEqual(names.sort(), ["lsp", "lsp-config", "lsp-list", "lsp-restart", "lsp-status"]);
  });

  test("/lsp alone shows each option's value, default and source", async ({ pi }) => {
    const text = await pi.command("/lsp");
    assertSays(text, "readOnly", "autoStart", "maxServers", "pi-lspconfig.config.json");
    assertSays(lineWith(text, "atEnd"), "off", "advisory");
  });

  test("the list starts with this project's languages, and says what is running, installed or missing", async (toy) => {
    await answering(toy);
    for (const command of ["/lsp-list", "/lsp list"]) {
      const text = await toy.pi.command(command);
      assertSays(lineWith(text, "toy"), "running");
      assertSays(lineWith(text, "puzzle"), "missing");
      assertSays(lineWith(text, "basedpyright"), "installed");
      assertSays(text, "fetch-puzzles --all");
      assert.ok(text.indexOf("toy") < text.indexOf("gopls"), text);
    }
  });

  test("the status has each process, with its pid, state and memory", async (toy) => {
    const { pid } = await answering(toy);
    for (const command of ["/lsp-status", "/lsp status"]) assertSays(lineWith(await toy.pi.command(command), String(pid)), "toy", "ready", /\d ?M/);
  });

  test("the config names the file that each setting came from", { "pi-lspconfig.config.mjs": "export default { servers: { toy: { priority: 321 } } };" }, async ({ pi }) => {
    await pi.reload();
    for (const command of ["/lsp-config toy", "/lsp config toy"]) {
      assertSays(await pi.command(command), "toy.root", "321", "pi-lspconfig.config.json", "pi-lspconfig.config.mjs");
    }
  });

  test("restart replaces one server, or all", async (toy) => {
    for (const command of ["/lsp-restart toy", "/lsp-restart", "/lsp restart toy"]) {
      const before = await answering(toy);
      await toy.pi.command(command);
      assert.notEqual((await answering(toy)).pid, before.pid);
      await until("the old process has stopped", () => !isRunning(before));
    }
  });

  test("stop and start", async (toy) => {
    const before = await answering(toy);
    await toy.pi.command("/lsp stop toy");
    await until("it has stopped", () => !isRunning(before));
    await toy.pi.command("/lsp start toy");
    await until("it runs again", () => toy.server.starts().some(isRunning));
  });

  test("diagnostics are shown to the user", { "bad.toy": "BAD1\n" }, async ({ pi }) => {
    assertSays(await pi.command("/lsp diagnostics bad.toy"), "BAD1 is not allowed");
  });

  test("feedback is set for this conversation", async ({ pi }) => {
    let files = 0;
    const write = (content) => ["write", { path: `new${++files}.toy`, content }];
    const errorsShown = async () => count(reportOf(await pi.call(...write("BAD1\nBAD2\nBAD3\n"))), "is not allowed");
    await pi.command("/lsp feedback off");
    assert.equal(await errorsShown(), 0);
    await pi.command("/lsp feedback on");
    await pi.command("/lsp feedback max 2");
    await pi.reload();
    assert.equal(await errorsShown(), 2);
    await pi.command("/lsp feedback scope touched");
    assertOmits(reportOf(await pi.edit("fruit.toy", "def apple", "def fig")), "basket.toy");
    await pi.command("/lsp feedback autofix");
    assert.equal((await pi.run([write("BAD4\n")])).turns, 3);
    await pi.newSession();
    assert.equal(await errorsShown(), 3);
  });

  test("an unknown subcommand or server gets the nearest names", async ({ pi }) => {
    assertSays(await pi.command("/lsp stauts"), "status");
    assertSays(await pi.command("/lsp-config pyrigth"), "pyright");
    assertSays(await pi.command("/lsp-restart rust-analyser"), "rust-analyzer");
    assertSays(await pi.command("/lsp install gopl"), "gopls");
    assertSays(await pi.command("/lsp feedback scope everything"), "dependents");
  });

  test("what a command shows is not put before the model", async ({ pi }) => {
    await pi.command("/lsp-list");
    assert.equal(readIn(await pi.run()), "");
  });

  test("doctor probes an installed server, and does not fault a missing one", async ({ pi }) => {
    const native = await pi.command("/lsp doctor tsc");
    assertSays(native, "tsc", /\bok\b/);
    assertOmits(native + (await pi.command("/lsp doctor puzzle")), /\bdrift\b/);
  });

  test("the footer counts the errors that were brought", async ({ pi }) => {
    await pi.call("write", { path: "bad.toy", content: "BAD1 BAD2 BAD3\n" });
    await until("the footer shows 3", () => /\b3\b/.test(pi.ui("setStatus").at(-1)?.statusText ?? ""));
  });

  test("the status and the logs keep a crashed server's last words", async ({ pi, server }) => {
    server.react({ "textDocument/hover": { crash: "out of marbles" } });
    await pi.lsp("hover", APPLE);
    assertSays(await pi.command("/lsp-status"), "out of marbles");
    assertSays(await pi.command("/lsp logs toy"), "out of marbles");
  });
});
