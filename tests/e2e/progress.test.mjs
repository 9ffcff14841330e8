// A call waits until the server is ready, shows that it waits, and gives way to Esc.
import assert from "node:assert/strict";
import { it } from "node:test";
import { assertAnswer, assertSays, assertStatus, places } from "../support/expect.mjs";
import { APPLE, APPLES, FILES, withToy } from "../support/toy.mjs";
import { until } from "../support/wait.mjs";

const streamed = (pi, text) =>
  until(`"${text}" is streamed`, () => pi.rpc.records.some((record) => record.type === "tool_execution_update" && JSON.stringify(record).includes(text)));

it(
  "an answer waits for the index, whose progress is streamed and shown in the footer",
  withToy({ script: { indexUntil: "indexed" } }, async ({ pi, server }) => {
    const pending = pi.lsp("references", APPLE);
    await streamed(pi, "Indexing toys");
    await until("the footer shows progress", () => pi.ui("setStatus").some(({ statusText = "" }) => /index|40/i.test(statusText)));
    server.open("indexed");
    assert.deepEqual(places(await pending), APPLES);
    await until("the footer is clear of it", () => !/index|40/i.test(pi.ui("setStatus").at(-1).statusText ?? ""));
  }),
);

it(
  "an index that outlasts readyTimeoutMs is not_ready, writes nothing, and is waited for again",
  withToy({ script: { indexUntil: "indexed" }, spec: { readyTimeoutMs: 500 } }, async ({ pi, server }) => {
    assert.equal(assertStatus(await pi.lsp("references", APPLE), "not_ready", "Indexing toys").details.complete, false);
    assertStatus(await pi.diagnostics({ path: "basket.toy" }), "not_ready");
    assertStatus(await pi.lsp("rename", { ...APPLE, newName: "fig", apply: true }), "not_ready");
    assert.equal(pi.read("basket.toy"), FILES["basket.toy"]);
    server.open("indexed");
    await until("the server is ready", async () => (await pi.lsp("references", APPLE)).details.status !== "not_ready");
    assert.deepEqual(places(await pi.lsp("references", APPLE)), APPLES);
  }),
);

it(
  "an answer during which progress began is asked for again",
  withToy({}, async ({ pi, server }) => {
    const progress = (kind) => ({ method: "$/progress", params: { token: "reload", value: { kind, title: "Reloading" } } });
    server.react({ "textDocument/references": [{ notify: [progress("begin"), progress("end")], result: [] }, {}] });
    assert.deepEqual(places(await pi.lsp("references", APPLE)), APPLES);
  }),
);

it(
  "Esc cancels the request, and the server stays",
  withToy({ script: { on: { "textDocument/references": { hang: true } } }, spec: { requestTimeoutMs: 600_000 } }, async ({ pi, server }) => {
    const pending = pi.lsp("references", APPLE);
    const { id } = await until("the request arrives", () => server.received("textDocument/references")[0]);
    await pi.abort();
    assert.equal((await pending).isError, true);
    assertAnswer(await pi.lsp("definition", APPLE));
    assert.deepEqual(server.received("$/cancelRequest").map(({ params }) => params.id), [id]);
    assert.equal(server.starts().length, 1);
  }),
);

it(
  "Esc ends a wait for the index, and a rename that it cancelled is never written",
  withToy({ script: { indexUntil: "indexed" } }, async ({ pi, server }) => {
    const pending = pi.lsp("rename", { ...APPLE, newName: "fig", apply: true });
    await streamed(pi, "Indexing toys");
    await pi.abort();
    assert.equal((await pending).isError, true);
    server.open("indexed");
    assert.deepEqual(places(await pi.lsp("references", APPLE)), APPLES);
    assertSays(pi.read("fruit.toy"), "def apple");
  }),
);
