// A long answer is cut, says so, and says how to narrow it.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { assertAnswer, assertStatus, filesOf, places } from "../support/expect.mjs";
import { APPLE, APPLES, sharingToy } from "../support/toy.mjs";

/** pi's limits on a tool's output. */
function assertFits({ text }) {
  assert.ok(Buffer.byteLength(text) <= 50 * 1024, `${Buffer.byteLength(text)} bytes`);
  assert.ok(text.split("\n").length <= 2000, `${text.split("\n").length} lines`);
}

describe("caps", () => {
  const test = sharingToy();
  const MANY = { "many.toy": "apple\n".repeat(895) };

  test("a list is cut at 50, in the text and the details, with its true total", MANY, async ({ pi }) => {
    const { details } = assertAnswer(await pi.lsp("references", APPLE), "900", /maxResults|within/);
    assert.deepEqual([details.resultCount, details.locations.length], [900, 50]);
  });

  test("maxResults moves the cut", MANY, async ({ pi }) => {
    assert.deepEqual(places(await pi.lsp("references", { ...APPLE, maxResults: 2 })), APPLES.slice(0, 2));
    assert.equal(places(await pi.lsp("references", { ...APPLE, maxResults: 300 })).length, 300);
  });

  test("within takes a file, a folder or a glob", { "a/one.toy": "apple\n", "a/b/two.toy": "apple\n", "ab/three.toy": "apple\n" }, async ({ pi }) => {
    const within = async (pattern) => filesOf(await pi.lsp("references", { ...APPLE, within: pattern }));
    assert.deepEqual(await within("a/one.toy"), ["a/one.toy"]);
    assert.deepEqual(await within("a"), ["a/b/two.toy", "a/one.toy"]);
    assert.deepEqual(await within("**/t*.toy"), ["a/b/two.toy", "ab/three.toy"]);
  });

  test("no maxResults can pass pi's limits", { "wide.toy": `apple ${"é".repeat(90)}\n`.repeat(5995) }, async ({ pi }) => {
    const result = assertAnswer(await pi.lsp("references", { ...APPLE, maxResults: 100_000 }), /6,?000/);
    assertFits(result);
    assert.equal(result.details.resultCount, 6000);
    assert.ok(result.details.locations.length < 2000);
  });

  test("a very long line is shortened around the name", { "long.toy": `${"-".repeat(80_000)} def kiwi ${"-".repeat(80_000)}\n` }, async ({ pi }) => {
    assertFits(assertAnswer(await pi.lsp("definition", { path: "long.toy", symbol: "kiwi" }), "def kiwi"));
    assertFits(assertAnswer(await pi.lsp("context", { path: "long.toy", symbol: "kiwi" })));
  });

  test("a server's long text is cut", async ({ pi, server }) => {
    const message = "so many words\n".repeat(20_000);
    server.react({ "textDocument/hover": { result: { contents: message } }, "textDocument/references": { error: { code: -32603, message } } });
    assertFits(assertAnswer(await pi.lsp("hover", APPLE)));
    assertFits(assertStatus(await pi.lsp("references", APPLE), "error"));
  });

  test("diagnostics are cut with their true total", { "bad.toy": "BAD1\n".repeat(700) }, async ({ pi }) => {
    const { details } = assertAnswer(await pi.diagnostics({ path: "bad.toy", maxResults: 7 }), "700");
    assert.deepEqual([details.resultCount, details.diagnostics.length], [700, 7]);
  });

  test("a long diff is cut, and the whole edit still lands", { "many.toy": "apple\n".repeat(5000) }, async ({ pi }) => {
    assertFits(assertAnswer(await pi.lsp("rename", { ...APPLE, newName: "fig" })));
    assertFits(assertAnswer(await pi.lsp("rename", { ...APPLE, newName: "fig", apply: true })));
    assert.equal(pi.read("many.toy"), "fig\n".repeat(5000));
  });
});
