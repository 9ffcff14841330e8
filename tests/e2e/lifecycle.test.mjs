// When servers start, stay and stop. Every test also ends by proving that no process outlived pi.
import assert from "node:assert/strict";
import path from "node:path";
import { it } from "node:test";
import { assertAnswer, assertSays, assertStatus, places } from "../support/expect.mjs";
import { withPi } from "../support/pi.mjs";
import { scratch } from "../support/scratch.mjs";
import { APPLE, APPLES, changeUserConfig, isRunning, printMode, toySetup, withToy } from "../support/toy.mjs";
import { until } from "../support/wait.mjs";

const stopped = (start) => until(`process ${start.pid} has stopped`, () => !isRunning(start));

/** Files for one project in each of `folders`. */
const projects = (...folders) => Object.fromEntries(folders.flatMap((folder) => [[`${folder}/toy.root`, ""], [`${folder}/x.toy`, "def kiwi\nBAD1\n"]]));
const askIn = async (pi, folder) => assertAnswer(await pi.lsp("definition", { path: `${folder}/x.toy`, symbol: "kiwi" }));
const runningIn = (server) => server.starts().filter(isRunning).map(({ cwd }) => path.basename(cwd)).sort();

it(
  "/reload, /new, /fork and /resume adopt the live server, and quitting says goodbye to it",
  withToy({}, async ({ pi, server }) => {
    const fork = async () => pi.rpc.request({ type: "fork", entryId: (await pi.rpc.request({ type: "get_fork_messages" })).messages[0].entryId });
    const header = { type: "session", version: 3, id: "earlier", timestamp: new Date(0).toISOString(), cwd: pi.cwd };
    const sessionPath = path.join(scratch({ "earlier.jsonl": `${JSON.stringify(header)}\n` }), "earlier.jsonl");
    const resume = async () => assert.equal((await pi.rpc.request({ type: "switch_session", sessionPath })).cancelled, false);
    for (const change of [() => {}, () => pi.reload(), () => pi.reload(), () => pi.newSession(), fork, resume]) {
      await change();
      assertAnswer(await pi.lsp("definition", APPLE));
    }
    assert.equal(server.starts().length, 1);
    await pi.stop();
    assert.deepEqual(server.received().slice(-2).map(({ method }) => method), ["shutdown", "exit"]);
  }),
);

it(
  "a server whose spec changed stops at the reload and starts afresh; one that was removed stops",
  withToy({}, async ({ pi, server }) => {
    assertAnswer(await pi.lsp("definition", APPLE));
    changeUserConfig(pi, (config) => (config.servers.toy.env = { TOY_MODE: "brisk" }));
    await pi.reload();
    await stopped(server.starts()[0]);
    assertAnswer(await pi.lsp("definition", APPLE));
    changeUserConfig(pi, (config) => delete config.servers.toy);
    await pi.reload();
    await stopped(server.starts()[1]);
  }),
);

it(
  "a killed server comes back on demand, knowing what changed meanwhile",
  withToy({}, async ({ pi, server }) => {
    assertAnswer(await pi.lsp("definition", APPLE));
    process.kill(server.starts()[0].pid, "SIGKILL");
    await stopped(server.starts()[0]);
    pi.write({ "more.toy": "apple\n" });
    assert.deepEqual(places(await pi.lsp("references", APPLE)), [...APPLES, "more.toy:1:1"]);
  }),
);

it(
  "a server that keeps crashing is restarted with backoff, and /lsp-restart skips the wait",
  withToy({ script: { on: { initialize: { crash: "out of marbles" } } } }, async ({ pi, server }) => {
    const calls = Array.from({ length: 12 }, () => [["lsp", { operation: "definition", ...APPLE }]]);
    for (const result of (await pi.run(...calls)).results) assertStatus(result, "crashed", "out of marbles");
    assert.ok(server.starts().length >= 2 && server.starts().length <= 5, `${server.starts().length} starts`);
    server.react({});
    await pi.command("/lsp-restart toy");
    assertAnswer(await pi.lsp("definition", APPLE));
  }),
);

it(
  "an idle server stops and returns, and a busy one is not idle",
  withToy({ config: { defaults: { idleTimeoutMs: 300 } }, files: projects("other") }, async ({ pi, server }) => {
    server.react({ "textDocument/references": { gate: "answer" } });
    const pending = pi.batch(["lsp", { operation: "references", ...APPLE }], ["lsp", { operation: "hover", path: "other/x.toy", symbol: "kiwi" }]);
    await stopped(await until("the other server has answered", () => server.received("textDocument/hover")[0]));
    server.open("answer");
    assert.deepEqual(places((await pending)[0]), APPLES);
    assert.equal(server.starts().length, 2);
    await until("both have stopped", () => runningIn(server).length === 0);
    await askIn(pi, "other");
  }),
);

it(
  "past maxServers the least recently used one stops, and a project-wide call names the roots that it skips",
  withToy({ config: { defaults: { maxServers: 2 } }, files: projects("alpha", "beta", "gamma") }, async ({ pi, server }) => {
    for (const folder of ["alpha", "beta", "alpha", "gamma"]) await askIn(pi, folder);
    await stopped(server.starts()[1]);
    assert.deepEqual(runningIn(server), ["alpha", "gamma"]);
    const { details, text } = await pi.diagnostics({ scope: "workspace" });
    assertSays(text, "alpha", "beta", "gamma");
    if (details.resultCount < 3) assert.equal(details.complete, false);
  }),
);

it(
  "reading a file warms its server, in at most three slots",
  withToy({ files: projects("a", "b", "c", "d", "e") }, async ({ pi, server }) => {
    for (const folder of "abcde") await pi.call("read", { path: `${folder}/x.toy` });
    await until("three servers are up", () => server.received("initialized").length >= 3);
    await askIn(pi, "a");
    assert.deepEqual(runningIn(server), ["a", "b", "c"]);
  }),
);

it(
  "warming evicts nothing",
  withToy({ config: { defaults: { maxServers: 1 } }, files: projects("a", "b") }, async ({ pi, server }) => {
    await askIn(pi, "a");
    await pi.call("read", { path: "b/x.toy" });
    await askIn(pi, "a");
    await pi.stop();
    assert.equal(server.starts().length, 1);
  }),
);

it(
  "with autoStart lazy, reading starts nothing",
  withToy({ config: { autoStart: "lazy" }, files: projects("a") }, async ({ pi, server }) => {
    await pi.call("read", { path: "fruit.toy" });
    await askIn(pi, "a");
    assert.deepEqual(runningIn(server), ["a"]);
  }),
);

it(
  "with autoStart eager, the session's start does",
  withToy({ config: { autoStart: "eager" } }, async ({ pi, server }) => {
    assert.equal((await until("the server starts", () => server.starts()[0])).cwd, pi.cwd);
  }),
);

for (const signal of [undefined, "SIGTERM", "SIGKILL"]) {
  it(
    `a stubborn server and its child die at ${signal ?? "quit"}`,
    withToy({ script: { stubborn: true } }, async ({ pi, server }) => {
      assertAnswer(await pi.lsp("definition", APPLE));
      assert.ok(pi.processes().some(({ parent }) => parent === server.starts()[0].pid));
      await pi.stop({ signal });
    }),
  );
}

it(
  "a crashed server's child does not linger",
  withToy({ script: { stubborn: true } }, async ({ pi, server }) => {
    assertAnswer(await pi.lsp("definition", APPLE));
    const { pid } = server.starts()[0];
    const child = pi.processes().find(({ parent }) => parent === pid);
    process.kill(pid, "SIGKILL");
    await until("the child has stopped", () => pi.processes().every((other) => other.pid !== child.pid));
  }),
);

it("pi -p exits after an answer, and with a server still in its handshake", async () => {
  const answering = toySetup();
  assert.deepEqual(await printMode(answering.options, [["lsp", { operation: "definition", ...APPLE }]]), { code: 0, statuses: ["success"] });
  const hung = toySetup({ script: { on: { initialize: { hang: true } } }, spec: { initializeTimeoutMs: 600_000 } });
  assert.equal((await printMode(hung.options, [["read", { path: "fruit.toy" }]])).code, 0);
  for (const start of [...answering.server.starts(), ...hung.server.starts()]) await stopped(start);
});

it("a session that needs no server starts no process and shows nothing", async () => {
  await withPi({ files: { "notes.qqq": "plain\n" } }, async (pi) => {
    await pi.call("read", { path: "notes.qqq" });
    assert.doesNotMatch((await pi.edit("notes.qqq", "plain", "fancy")).text, /\n/);
    assert.deepEqual([pi.processes(), pi.shown(), pi.rpc.stderr], [[], "", ""]);
  });
});
