// The reading operations, and the shapes in which a server may answer them.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { assertAnswer, assertOmits, assertStatus, count, places } from "../support/expect.mjs";
import { APPLE, range, sharingToy } from "../support/toy.mjs";

const capabilities = { declarationProvider: true, typeDefinitionProvider: {}, implementationProvider: true, signatureHelpProvider: {}, typeHierarchyProvider: true };
const ARCHIVE_REQUEST = "toy/archivedSource";

describe("answers", () => {
  const test = sharingToy({ script: { capabilities }, spec: { strategies: { archiveRequest: ARCHIVE_REQUEST } } });
  const at = (file, line, from, to) => ({ uri: `{root}/${file}`, range: range(line, from, to) });

  test("a place may come alone, in a list, or as a link", async ({ pi, server }) => {
    const link = { targetUri: "{root}/fruit.toy", targetRange: range(1, 0, 14), targetSelectionRange: range(1, 4, 8) };
    const replies = { declaration: at("fruit.toy", 1, 4, 8), typeDefinition: [at("fruit.toy", 1, 4, 8)], implementation: [link] };
    for (const [operation, result] of Object.entries(replies)) {
      server.react({ [`textDocument/${operation}`]: { result } });
      assertAnswer(await pi.lsp(operation, APPLE), "fruit.toy:2:5", "def pear apple");
    }
  });

  test("rows are sorted, deduplicated and grouped by file, each with its source line", async ({ pi, server }) => {
    const result = [at("fruit.toy", 1, 9, 14), at("basket.toy", 0, 15, 20), at("fruit.toy", 0, 4, 9), at("fruit.toy", 1, 9, 14)];
    server.react({ "textDocument/references": { result } });
    const answer = assertAnswer(await pi.lsp("references", APPLE), "from fruit use apple", "def pear apple");
    assert.deepEqual(places(answer), ["basket.toy:1:16", "fruit.toy:1:5", "fruit.toy:2:10"]);
    assert.equal(answer.details.resultCount, 3);
    assert.equal(count(answer.text, "fruit.toy"), 1);
  });

  test("a remote place is printed as it is", async ({ pi, server }) => {
    server.react({ "textDocument/definition": { result: { uri: "https://toys.invalid/apple.toy", range: range(0, 0, 5) } } });
    assertStatus(await pi.lsp("definition", APPLE), "success", "https://toys.invalid/apple.toy");
  });

  test("a place in an archive shows its type and its source", async ({ pi, server }) => {
    server.react({
      "textDocument/definition": { result: { uri: "jdt://contents/toys.jar/org.toys/Apple.class?=x", range: range(1, 13, 18) } },
      [ARCHIVE_REQUEST]: { result: "package org.toys;\npublic class Apple {}\n" },
    });
    assertStatus(await pi.lsp("definition", APPLE), "success", "org.toys.Apple", "public class Apple");
  });

  test("hover text may be markup, a string, or a list of both", async ({ pi, server }) => {
    for (const contents of [{ kind: "plaintext", value: "a crisp fruit" }, "a crisp fruit", ["", { language: "toy", value: "a crisp fruit" }]]) {
      server.react({ "textDocument/hover": { result: { contents } } });
      assertAnswer(await pi.lsp("hover", APPLE), "a crisp fruit");
    }
    server.react({ "textDocument/hover": { result: { contents: [] } } });
    assertStatus(await pi.lsp("hover", APPLE), "empty");
  });

  test("signature help shows the signature", async ({ pi, server }) => {
    const signatures = [{ label: "apple(size, colour)", parameters: [{ label: "size" }, { label: [12, 18] }] }];
    server.react({ "textDocument/signatureHelp": { result: { signatures, activeParameter: 1 } } });
    assertAnswer(await pi.lsp("signatureHelp", APPLE), "apple(size, colour)");
  });

  const TREE = { "tree.toy": "def Tree\n  def grow\n  def shed\n" };

  test("an outline's positions are on the names", TREE, async ({ pi }) => {
    const outline = assertAnswer(await pi.lsp("documentSymbol", { path: "tree.toy" }), "Tree", "grow", "shed");
    assert.deepEqual(places(outline), ["tree.toy:1:5", "tree.toy:2:7", "tree.toy:3:7"]);
  });

  test("a search's positions are on the names, and kinds narrow it", TREE, async ({ pi }) => {
    assert.deepEqual(places(await pi.lsp("workspaceSymbol", { query: "gro" })), ["tree.toy:2:7"]);
    assert.deepEqual(places(await pi.lsp("workspaceSymbol", { query: "e", kinds: ["method"] })), ["tree.toy:3:7"]);
    assertStatus(await pi.lsp("workspaceSymbol", { query: "durian" }), "empty");
  });

  test("context has the hover, the definition's source and the uses by file", async ({ pi }) => {
    assertAnswer(await pi.lsp("context", { path: "basket.toy", symbol: "pear" }), "Declared as", "fruit.toy:2", "def pear apple", "basket.toy");
  });

  const CHAIN = { "chain.toy": "def first second\ndef second third\ndef third fourth\ndef fourth\ndef ping pong\ndef pong ping\n" };

  test("calls are followed to the depth asked for", CHAIN, async ({ pi }) => {
    const walk = async (operation, symbol, depth) => assertAnswer(await pi.lsp(operation, { path: "chain.toy", symbol, depth }));
    const lines = (result) => result.details.locations.map(({ line }) => line).sort();
    assert.equal((await walk("incomingCalls", "fourth", 1)).details.resultCount, 1);
    assert.deepEqual(lines(await walk("incomingCalls", "fourth", 3)), [1, 2, 3]);
    assert.equal((await walk("outgoingCalls", "first", 2)).details.resultCount, 2);
    assertOmits((await walk("outgoingCalls", "first", 1)).text, "fourth");
    assertStatus(await pi.lsp("incomingCalls", { path: "chain.toy", symbol: "first" }), "empty");
  });

  test("a cycle of calls ends", CHAIN, async ({ pi }) => {
    const { details } = assertAnswer(await pi.lsp("outgoingCalls", { path: "chain.toy", symbol: "ping", depth: 5 }), "pong");
    assert.ok(details.resultCount <= 2, `${details.resultCount} rows`);
  });

  test("a type hierarchy sends the server's own item back, and keeps it from the model", async ({ pi, server }) => {
    const item = (name, line) => ({ name, kind: 5, ...at("fruit.toy", line, 0, 8), selectionRange: range(line, 4, 8), data: { secret: "opaque-17" } });
    for (const operation of ["supertypes", "subtypes"]) {
      server.react({ "textDocument/prepareTypeHierarchy": { result: [item("apple", 0)] }, [`typeHierarchy/${operation}`]: [{ result: [item("pear", 1)] }, { result: [] }] });
      assertOmits(assertAnswer(await pi.lsp(operation, APPLE), "pear").text, "opaque-17");
      assert.deepEqual(server.received(`typeHierarchy/${operation}`)[0].params.item.data, { secret: "opaque-17" });
    }
  });

  test("capabilities names the server and what it can do", async ({ pi }) => {
    assertAnswer(await pi.lsp("capabilities", { path: "fruit.toy" }), "toy", "references", "incomingCalls");
  });
});
