// Each way of having no answer has a status of its own, and a text that names the cause.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAnswer, assertOmits, assertStatus } from "../support/expect.mjs";
import { APPLE, sharingToy, withToy } from "../support/toy.mjs";

describe("with a healthy server", () => {
  const test = sharingToy({ config: { defaults: { maxFileSizeBytes: 4096 } } });

  test("a ready server that finds nothing is empty", { "plum.toy": "plum\n" }, async ({ pi }) => {
    const { details } = assertStatus(await pi.lsp("definition", { path: "plum.toy", symbol: "plum" }), "empty");
    assert.deepEqual([details.resultCount, details.complete], [0, true]);
  });

  test("an operation that the server lacks is unsupported, with what it has", async ({ pi, server }) => {
    for (const operation of ["implementation", "typeDefinition", "declaration", "signatureHelp", "supertypes", "codeAction"]) {
      assertStatus(await pi.lsp(operation, APPLE), "unsupported", "references");
    }
    assert.deepEqual(server.received("textDocument/implementation"), []);
  });

  test("a file that nothing claims is no_server, with how to add one", { "notes.qqq": "apple\n" }, async ({ pi }) => {
    assertStatus(await pi.lsp("definition", { path: "notes.qqq", symbol: "apple" }), "no_server", /config/);
    assertStatus(await pi.diagnostics({ path: "notes.qqq" }), "no_server");
  });

  test("a refusal is an error in the server's words, and does not steer to a text search", async ({ pi, server }) => {
    server.react({ "textDocument/references": { error: { code: -32603, message: "the index is on fire" } } });
    assertOmits(assertStatus(await pi.lsp("references", APPLE), "error", "the index is on fire").text, /grep|\brg\b/);
  });

  test("a request that the server drops because the content changed is asked again", async ({ pi, server }) => {
    server.react({ "textDocument/references": [{ error: { code: -32801, message: "content modified" } }, {}] });
    assertAnswer(await pi.lsp("references", APPLE));
  });

  const UNREADABLE = {
    "a missing file": ["absent.toy", {}],
    "a binary file": ["blob.toy", { "blob.toy": Buffer.from("apple\0\0\u0001\u0002", "latin1") }],
    "a file past the size limit": ["huge.toy", { "huge.toy": "apple\n".repeat(1000) }],
  };
  for (const [what, [path, files]] of Object.entries(UNREADABLE)) {
    test(`${what} is bad_input for both tools`, files, async ({ pi }) => {
      assertStatus(await pi.lsp("definition", { path, symbol: "apple" }), "bad_input", path);
      assertStatus(await pi.diagnostics({ path }), "bad_input", path);
    });
  }

  const BAD_CALLS = {
    "a folder as a target": ["definition", { path: "crate", symbol: "apple" }, /folder|directory/i],
    "a line past the end": ["definition", { path: "basket.toy", line: 99, character: 1 }, "99"],
    "a name that the file lacks": ["definition", { path: "basket.toy", symbol: "plum" }, "plum"],
    "an occurrence past the last": ["definition", { ...APPLE, occurrence: 7 }, /occurrence|7/],
    "a path with no target": ["definition", { path: "basket.toy" }, "symbol", "line"],
    "no target at all": ["references", {}, "symbol"],
    "an outline of no file": ["documentSymbol", {}, "path"],
    "a rename with no new name": ["rename", APPLE, "newName"],
    "a rename to something that is no name": ["rename", { ...APPLE, newName: "two words" }, "not a name"],
    "a move with no new name": ["renameFile", { path: "basket.toy" }, "newName"],
  };
  for (const [what, [operation, args, ...mentions]] of Object.entries(BAD_CALLS)) {
    test(`${what} is bad_input`, { "crate/a.toy": "apple\n" }, async ({ pi }) => {
      assertStatus(await pi.lsp(operation, args), "bad_input", ...mentions);
    });
  }

  test("a glob that matches nothing is not a clean result", async ({ pi }) => {
    assertStatus(await pi.diagnostics({ path: "nowhere/*.toy" }), "bad_input", "nowhere");
  });

  test("an unknown operation fails, and the session goes on", async ({ pi }) => {
    assert.equal((await pi.lsp("levitate", APPLE)).isError, true);
    assertAnswer(await pi.lsp("definition", APPLE));
  });
});

it(
  "a missing binary names the server and its install command, and is announced once, when needed",
  withToy({ spec: { cmd: ["toy-ls-absent"], installCommand: "fetch-toys --all" } }, async ({ pi }) => {
    const announcements = () => pi.ui("notify").filter(({ message }) => message.includes("toy"));
    await pi.call("read", { path: "fruit.toy" });
    assert.deepEqual(announcements(), []);
    assertStatus(await pi.lsp("definition", APPLE), "binary_missing", "toy", "fetch-toys --all");
    assertStatus(await pi.diagnostics({ path: "fruit.toy" }), "binary_missing", "fetch-toys --all");
    assert.equal(announcements().length, 1);
  }),
);

it(
  "a server that is switched off is disabled, with how to enable it",
  withToy({ config: { disabledServers: ["toy"] } }, async ({ pi, server }) => {
    assertStatus(await pi.lsp("definition", APPLE), "disabled", "disabledServers");
    assert.deepEqual(server.starts(), []);
  }),
);
