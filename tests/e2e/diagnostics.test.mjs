// The lsp_diagnostics tool.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { fakeServer } from "../../testing/index.mjs";
import { assertAnswer, assertClean, assertOmits, assertSays, assertStatus, filesOf, places } from "../support/expect.mjs";
import { APPLE, sharingToy, withToy } from "../support/toy.mjs";

for (const diagnostics of ["pull", "push", "late", "unversioned"]) {
  it(
    `${diagnostics} diagnostics describe the text on disk`,
    withToy({ script: { diagnostics } }, async ({ pi }) => {
      for (const word of ["BADfirst", "fine", "BADsecond", "BADthird"]) {
        pi.write({ "one.toy": `${word}\n` });
        const result = await pi.diagnostics({ path: "one.toy" });
        if (word === "fine") assertClean(result);
        else assert.equal(assertAnswer(result, `${word} is not allowed`).details.resultCount, 1);
      }
      assertAnswer(await pi.diagnostics({ path: "one.toy" }), "BADthird");
    }),
  );
}

it(
  "a push server's verdict on an unchanged file follows a change elsewhere",
  withToy({ script: { diagnostics: "push" } }, async ({ pi }) => {
    assertClean(await pi.diagnostics({ path: "basket.toy" }));
    pi.write({ "fruit.toy": "def pear\n" });
    assertAnswer(await pi.diagnostics({ path: "basket.toy" }), "apple is not defined");
  }),
);

it(
  "silence is a timeout, never a clean file",
  withToy({ script: { diagnostics: "silent" } }, async ({ pi }) => {
    assertAnswer(await pi.lsp("definition", APPLE));
    const { details, text } = assertStatus(await pi.diagnostics({ path: "fruit.toy", timeoutMs: 300 }), "timeout", "fruit.toy");
    assert.equal(details.complete, false);
    assertOmits(text, /no errors/i);
  }),
);

const linter = fakeServer({ on: { "textDocument/diagnostic": { result: { kind: "full", items: [{ range: { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } }, severity: 1, message: "too plain" }] } } } });
it(
  "a diagnosticsOnly server runs beside the one that answers",
  withToy({ files: { "bad.toy": "x BAD1\n" }, config: { servers: { linter: { ...linter.spec, diagnosticsOnly: true, priority: 999 } } } }, async ({ pi }) => {
    assertAnswer(await pi.diagnostics({ path: "bad.toy" }), "BAD1 is not allowed", "too plain");
    assertAnswer(await pi.lsp("definition", APPLE));
    assert.deepEqual(linter.received("textDocument/definition"), []);
  }),
);

describe("what is checked", () => {
  const test = sharingToy({ config: { exclude: ["**/drafts/**"], defaults: { maxFileSizeBytes: 4096 } } });
  const SPREAD = { "src/a.toy": "BAD1\n", "src/deep/b.toy": "BAD2\n", "lib/c.toy": "BAD3\n", "src/notes.qqq": "BAD4\n" };
  const HIDDEN = { ".git/HEAD": "ref: refs/heads/main\n", ".gitignore": "built\n", "built/x.toy": "BAD5\n", "drafts/x.toy": "BAD6\n", "node_modules/dep/x.toy": "BAD7\n" };

  test("a path is a file, a folder or a glob", SPREAD, async ({ pi }) => {
    assert.deepEqual(filesOf(await pi.diagnostics({ path: "src/a.toy" })), ["src/a.toy"]);
    assert.deepEqual(filesOf(await pi.diagnostics({ path: "src" })), ["src/a.toy", "src/deep/b.toy"]);
    assert.deepEqual(filesOf(await pi.diagnostics({ path: "*/*.toy" })), ["lib/c.toy", "src/a.toy"]);
  });

  test("the workspace is every project file, less what is ignored, excluded or a dependency", { ...SPREAD, ...HIDDEN }, async ({ pi }) => {
    assert.deepEqual(filesOf(await pi.diagnostics({ scope: "workspace" })), ["lib/c.toy", "src/a.toy", "src/deep/b.toy"]);
  });

  test("an explicit path is checked even so", HIDDEN, async ({ pi }) => {
    for (const path of ["built/x.toy", "drafts/x.toy", "node_modules/dep/x.toy"]) assert.deepEqual(filesOf(await pi.diagnostics({ path })), [path]);
  });

  test("with no path it is the files changed in this conversation, and their dependents", SPREAD, async ({ pi }) => {
    assert.equal((await pi.diagnostics()).details.resultCount, 0);
    await pi.edit("fruit.toy", "def apple", "def BADfig");
    assert.deepEqual(filesOf(await pi.diagnostics()), ["basket.toy", "fruit.toy"]);
    await pi.reload();
    assert.deepEqual(filesOf(await pi.diagnostics({ scope: "touched" })), ["basket.toy", "fruit.toy"]);
    await pi.newSession();
    assert.equal((await pi.diagnostics()).details.resultCount, 0);
  });

  test("errors come before warnings, and severity sets the floor", { "mix/a.toy": "HINT1\nWARN1\n", "mix/b.toy": "WARN2\nBAD1\n" }, async ({ pi }) => {
    const found = async (severity) => places(await pi.diagnostics({ path: "mix", severity }));
    assert.deepEqual(await found("error"), ["mix/b.toy:2:1"]);
    assert.equal((await found(undefined))[0], "mix/b.toy:2:1");
    assert.equal((await found(undefined)).length, 3);
    assert.equal((await found("hint")).length, 4);
    assertAnswer(await pi.diagnostics({ path: "mix", maxResults: 1 }), "BAD1");
  });

  test("a file that could not be checked is named, and the result is not complete", { "src/a.toy": "fine\n", "src/huge.toy": "x\n".repeat(4096) }, async ({ pi }) => {
    const { details, text } = await pi.diagnostics({ path: "src" });
    assert.equal(details.complete, false);
    assertSays(text, "huge.toy");
  });

  test("a file whose check is refused is not clean", async ({ pi, server }) => {
    server.react({ "textDocument/diagnostic": { error: { code: -32603, message: "checker fell over" } } });
    assertStatus(await pi.diagnostics({ path: "fruit.toy" }), "error", "checker fell over");
  });

  const CROWD = Object.fromEntries(Array.from({ length: 450 }, (_, index) => [`crowd/${index}.toy`, index % 150 ? "fine\n" : "BAD1\n"]));
  test("a server never holds more than 200 documents", CROWD, async ({ pi, server }) => {
    assert.deepEqual(filesOf(await pi.diagnostics({ scope: "workspace" })), ["crowd/0.toy", "crowd/150.toy", "crowd/300.toy"]);
    let open = 0;
    for (const { method } of server.received()) {
      open += { "textDocument/didOpen": 1, "textDocument/didClose": -1 }[method] ?? 0;
      assert.ok(open <= 200);
    }
  });
});
