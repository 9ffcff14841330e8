// A column counts code points, whatever the server counts and however it wants changes sent.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { assertAnswer, assertClean, places } from "../support/expect.mjs";
import { APPLE, APPLES, sharingToy } from "../support/toy.mjs";

const PADDING = "filler\n".repeat(200);

for (const [encoding, sync] of [["utf-8", "incremental"], ["utf-16", "incremental"], ["utf-32", "incremental"], ["utf-16", "full"]]) {
  describe(`${encoding}, ${sync} sync`, () => {
    const test = sharingToy({ script: { encoding, sync } });

    test("places after wide characters go out and come back the same", async ({ pi }) => {
      for (const target of [APPLE, { path: "basket.toy", line: 2, character: 9 }, { path: "basket.toy", line: 2, character: 13 }]) {
        assert.deepEqual(places(await pi.lsp("references", target)), APPLES);
      }
    });

    const ENDS = { "ends.toy": "\uFEFFkiwi\r\n\t𝒳 kiwi\re\u0301 kiwi\n日本 BAD1" };

    test("a byte order mark is no column, and every line end ends a line", ENDS, async ({ pi }) => {
      const kiwis = await pi.lsp("references", { path: "ends.toy", line: 1, character: 1 });
      assert.deepEqual(places(kiwis), ["ends.toy:1:1", "ends.toy:2:4", "ends.toy:3:4"]);
      assert.deepEqual(places(await pi.diagnostics({ path: "ends.toy" })), ["ends.toy:4:4"]);
    });

    test("a rename changes the names and no other byte", ENDS, async ({ pi }) => {
      assertAnswer(await pi.lsp("rename", { path: "ends.toy", symbol: "kiwi", newName: "lime_tree", apply: true }));
      assert.equal(pi.read("ends.toy"), ENDS["ends.toy"].replaceAll("kiwi", "lime_tree"));
    });

    test("the server's copy follows a series of changes", { "live.toy": `${PADDING}def kiwi 😀\n` }, async ({ pi, server }) => {
      assertClean(await pi.diagnostics({ path: "live.toy" }));
      const before = server.received("textDocument/didChange").length;
      // Neighbours share a prefix or a suffix that ends inside a character, or inside a CRLF.
      for (const text of ["def kiwi 😁\n", "def kiwi é😁è\r\n", "def kiwi è😁é\n", "\r\ndef kiwi 日本\r", "\ndef kiwi 日木 😀", "def kiwi"]) {
        pi.write({ "live.toy": PADDING + text });
        assertAnswer(await pi.lsp("hover", { path: "live.toy", symbol: "kiwi" }), `\`${text.trim()}\``);
        const line = text.startsWith("def") ? 201 : 202;
        assert.deepEqual(places(await pi.lsp("definition", { path: "live.toy", symbol: "kiwi" })), [`live.toy:${line}:5`]);
      }
      const changes = server.received("textDocument/didChange").slice(before).flatMap(({ params }) => params.contentChanges);
      assert.ok(changes.length > 0);
      for (const { range, text } of changes) assert.deepEqual([Boolean(range), text.includes(PADDING)], [sync !== "full", sync === "full"]);
    });
  });
}
