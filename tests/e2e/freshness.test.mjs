// Before each request the server has every change on disk, whoever made it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, it } from "node:test";
import { assertAnswer, assertClean, filesOf, places } from "../support/expect.mjs";
import { APPLE, sharingToy, withToy } from "../support/toy.mjs";

const usersOfApple = async (pi) => filesOf(await pi.lsp("references", { ...APPLE, maxResults: 1000 }));

for (const [what, watch] of [["a server that watches files", true], ["a server that only knows what is opened", false]]) {
  describe(what, () => {
    const test = sharingToy({ script: { watch } });

    test("sees files come, change and go, with no pause between", async ({ pi }) => {
      await usersOfApple(pi);
      for (let round = 0; round < 10; round++) {
        const file = `round${round}/deep/new.toy`;
        pi.write({ [file]: "apple\n" });
        assert.deepEqual(await usersOfApple(pi), ["basket.toy", "fruit.toy", file]);
        if (round % 2) pi.write({ [file]: "mango\n" });
        else fs.rmSync(pi.path(`round${round}`), { recursive: true });
        assert.deepEqual(await usersOfApple(pi), ["basket.toy", "fruit.toy"]);
      }
    });

    test("sees a folder move", { "old/one.toy": "apple\n" }, async ({ pi }) => {
      await usersOfApple(pi);
      await pi.bash("mv old new");
      assert.deepEqual(await usersOfApple(pi), ["basket.toy", "fruit.toy", "new/one.toy"]);
      pi.write({ "new/two.toy": "apple\n" });
      assert.deepEqual(await usersOfApple(pi), ["basket.toy", "fruit.toy", "new/one.toy", "new/two.toy"]);
    });

    test("sees an open file change with its size and time unchanged", { "same.toy": "okay1\n" }, async ({ pi }) => {
      const file = pi.path("same.toy");
      fs.utimesSync(file, 1e9, 1e9);
      assertClean(await pi.diagnostics({ path: "same.toy" }));
      fs.writeFileSync(file, "BAD12\n");
      fs.utimesSync(file, 1e9, 1e9);
      assertAnswer(await pi.diagnostics({ path: "same.toy" }), "BAD12");
    });

    test("sees an open file replaced by a rename, and then deleted", async ({ pi }) => {
      assertClean(await pi.diagnostics({ path: "fruit.toy" }));
      pi.write({ "fruit.tmp": "\n\ndef apple\n" });
      fs.renameSync(pi.path("fruit.tmp"), pi.path("fruit.toy"));
      assert.deepEqual(places(await pi.lsp("definition", APPLE)), ["fruit.toy:3:5"]);
      fs.rmSync(pi.path("fruit.toy"));
      assert.deepEqual(await usersOfApple(pi), ["basket.toy"]);
    });

    test("is told of generated sources that git ignores", { ".gitignore": "generated\n", "user.toy": "use kiwi\n" }, async ({ pi }) => {
      assertAnswer(await pi.diagnostics({ path: "user.toy" }), "kiwi is not defined");
      pi.write({ "generated/kiwi.toy": "def kiwi\n" });
      assertClean(await pi.diagnostics({ path: "user.toy" }));
    });
  });
}

describe("a burst", () => {
  sharingToy()("of 3,000 new files is seen whole", async ({ pi }) => {
    await usersOfApple(pi);
    pi.write(Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`burst/${index % 30}/${index}.toy`, "apple\n"])));
    assert.equal(assertAnswer(await pi.lsp("references", APPLE)).details.resultCount, 3005);
  });
});

it(
  "with resetReturned, a deleted file that returns is shown empty and then whole, and a new one is not opened",
  withToy({ spec: { strategies: { announce: "resetReturned" } }, files: { "back.toy": "apple\n" } }, async ({ pi, server }) => {
    await usersOfApple(pi);
    fs.rmSync(pi.path("back.toy"));
    await usersOfApple(pi);
    pi.write({ "back.toy": "apple\n", "new.toy": "apple\n" });
    assert.deepEqual(await usersOfApple(pi), ["back.toy", "basket.toy", "fruit.toy", "new.toy"]);
    const opened = server.received("textDocument/didOpen").slice(1).map(({ params: { textDocument } }) => [textDocument.uri.split("/").at(-1), textDocument.text]);
    assert.deepEqual(opened, [["back.toy", ""]]);
  }),
);
