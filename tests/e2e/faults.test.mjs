// A server that crashes, hangs, floods or writes garbage costs one call, never the session.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAnswer, assertOmits, assertStatus, places } from "../support/expect.mjs";
import { APPLE, APPLES, range, sharingToy, withToy } from "../support/toy.mjs";
import { until } from "../support/wait.mjs";

describe("noise", () => {
  const test = sharingToy();

  const NOISE = {
    "stray lines": { garbage: "Debugger listening\nready!\r\n\r\n" },
    "a message that is not JSON": { garbage: "Content-Length: 9\r\n\r\n{not json" },
    "a reply to no request": { garbage: 'Content-Length: 42\r\n\r\n{"jsonrpc":"2.0","id":987654,"result":[1]}' },
    "a flood of logs": { flood: 20_000 },
    "an unknown notification": { notify: [{ method: "toy/gossip", params: [1] }] },
    "malformed diagnostics": { notify: [{ method: "textDocument/publishDiagnostics", params: { uri: 7, diagnostics: "none" } }] },
    "requests that want a reply": {
      ask: [
        { method: "toy/riddle" },
        { method: "window/showMessageRequest", params: { type: 3, message: "Pick", actions: [{ title: "A" }] } },
        { method: "workspace/workspaceFolders" },
        { method: "workspace/diagnostic/refresh" },
      ],
    },
  };
  for (const [what, reaction] of Object.entries(NOISE)) {
    test(`an answer arrives through ${what}`, async ({ pi, server }) => {
      server.react({ "textDocument/references": reaction });
      assert.deepEqual(places(await pi.lsp("references", APPLE)), APPLES);
      assertOmits(pi.rpc.stderr, "chatter");
    });
  }

  test("a malformed item does not lose the rest of a list", async ({ pi, server }) => {
    server.react({ "textDocument/references": { result: [{ uri: 7 }, null, { uri: "{root}/fruit.toy", range: range(0, 4, 9) }] } });
    assertStatus(await pi.lsp("references", APPLE), "success", "fruit.toy");
  });

  test("a place in a file that is gone, or past its end, does not fail the call", async ({ pi, server }) => {
    const result = [{ uri: "{root}/gone.toy", range: range(0, 0, 1) }, { uri: "{root}/fruit.toy", range: range(900, 900, 901) }];
    server.react({ "textDocument/references": { result: [...result, { uri: "{root}/basket.toy", range: range(0, 15, 20) }] } });
    assertStatus(await pi.lsp("references", APPLE), "success", "from fruit use apple");
  });
});

it(
  "a crash gives the exit status and the end of stderr, and the next call works",
  withToy({ script: { on: { "textDocument/references": { crash: "out of marbles" } } } }, async ({ pi, server }) => {
    assertStatus(await pi.lsp("references", APPLE), "crashed", "out of marbles", /\b3\b/);
    server.react({});
    await until("the server is back", async () => (await pi.lsp("references", APPLE)).details.status === "success");
  }),
);

it(
  "a crash in the handshake is crashed, for both tools",
  withToy({ script: { on: { initialize: { crash: "bad licence" } } } }, async ({ pi }) => {
    assertStatus(await pi.lsp("definition", APPLE), "crashed", "bad licence");
    assertStatus(await pi.diagnostics({ path: "fruit.toy" }), "crashed");
  }),
);

it(
  "a refused handshake gives the server's words",
  withToy({ script: { on: { initialize: { error: { code: -32603, message: "no toolchain found" } } } } }, async ({ pi }) => {
    const { isError, text } = await pi.lsp("definition", APPLE);
    assert.equal(isError, true);
    assert.match(text, /no toolchain found/);
  }),
);

it(
  "a handshake with no reply is a timeout that says what was awaited",
  withToy({ script: { on: { initialize: { hang: true } } }, spec: { initializeTimeoutMs: 300 } }, async ({ pi }) => {
    assertStatus(await pi.lsp("definition", APPLE), "timeout", /initiali[sz]e|handshake|start/i);
  }),
);

it(
  "a request with no reply is a timeout, is cancelled, and spoils nothing after it",
  withToy({ script: { on: { "textDocument/references": [{ hang: true }, {}] } }, spec: { requestTimeoutMs: 1500 } }, async ({ pi, server }) => {
    const { details } = assertStatus(await pi.lsp("references", APPLE), "timeout", "references");
    assert.equal(details.complete, false);
    assertAnswer(await pi.lsp("references", APPLE));
    assert.equal(server.received("$/cancelRequest")[0]?.params.id, server.received("textDocument/references")[0].id);
  }),
);

it(
  "a message over 128 MiB is refused by name, and the next call works",
  withToy({ script: { on: { "textDocument/references": { oversize: true } } } }, async ({ pi, server }) => {
    const { isError, text } = await pi.lsp("references", APPLE);
    assert.equal(isError, true);
    assert.match(text, /128 MiB/);
    server.react({});
    await until("the server is back", async () => (await pi.lsp("references", APPLE)).details.status === "success");
  }),
);
