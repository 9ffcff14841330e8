// The writing operations other than rename: moves, code actions and imports.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { assertAnswer, assertStatus, filesOf } from "../support/expect.mjs";
import { APPLE, FILES, sharingToy, snapshot, textEdit } from "../support/toy.mjs";

const EVERYTHING = { filters: [{ pattern: { glob: "**" } }] };
const capabilities = {
  codeActionProvider: { resolveProvider: true, codeActionKinds: ["quickfix", "source.organizeImports"] },
  executeCommandProvider: { commands: ["toy.mend"] },
  workspace: { fileOperations: { willRename: EVERYTHING, didRename: EVERYTHING } },
};

/** An edit that puts `line` at the top of basket.toy, and the file after it. */
const adding = (line) => ({ changes: { "{root}/basket.toy": [textEdit(0, 0, 0, `${line}\n`)] } });
const added = (line) => `${line}\n${FILES["basket.toy"]}`;

describe("renameFile", () => {
  const test = sharingToy({ script: { capabilities, on: { "workspace/willRenameFiles": { result: null } } } });
  const MOVE = { path: "fruit.toy", newName: "tree/crop.toy" };

  test("previews, then moves the file and updates its users", async ({ pi, server }) => {
    server.react({ "workspace/willRenameFiles": { result: { changes: { "{root}/basket.toy": [textEdit(0, 5, 10, "crop")], "{root}/fruit.toy": [textEdit(0, 0, 0, "moved\n")] } } } });
    const before = snapshot(pi);
    assertAnswer(await pi.lsp("renameFile", MOVE), "tree/crop.toy", /^\+.*from crop/m);
    assert.deepEqual(snapshot(pi), before);
    assertAnswer(await pi.lsp("renameFile", { ...MOVE, apply: true }));
    assert.deepEqual([pi.exists("fruit.toy"), pi.read("tree/crop.toy")], [false, `moved\n${FILES["fruit.toy"]}`]);
    assert.match(pi.read("basket.toy"), /^from crop use/);
    assert.deepEqual(filesOf(await pi.lsp("references", APPLE)), ["basket.toy", "tree/crop.toy"]);
  });

  test("moves a folder with all that it holds", { "old/a.toy": "apple\n", "old/deep/image.bin": Buffer.from([0, 255]) }, async ({ pi }) => {
    assertAnswer(await pi.lsp("renameFile", { path: "old", newName: "lib/new", apply: true }));
    assert.deepEqual([pi.exists("old"), snapshot(pi)["lib/new/deep/image.bin"]], [false, "\x00\xff"]);
    assert.deepEqual(filesOf(await pi.lsp("references", APPLE)), ["basket.toy", "fruit.toy", "lib/new/a.toy"]);
  });

  for (const [what, newName] of Object.entries({ "onto a file": "basket.toy", "out of the working directory": "../fruit.toy", "into a dependency folder": "node_modules/fruit.toy" })) {
    test(`refuses a move ${what}`, async ({ pi }) => {
      const before = snapshot(pi);
      assertStatus(await pi.lsp("renameFile", { ...MOVE, newName, apply: true }), "error");
      assert.deepEqual(snapshot(pi), before);
    });
  }

  test("moves nothing when the server cannot say what to update", async ({ pi, server }) => {
    server.react({ "workspace/willRenameFiles": { error: { code: -32603, message: "cannot follow imports" } } });
    assertStatus(await pi.lsp("renameFile", { ...MOVE, apply: true }), "error", "cannot follow imports");
    assert.equal(pi.exists("fruit.toy"), true);
  });
});

describe("code actions", () => {
  const test = sharingToy({ script: { capabilities } });
  const AT = { path: "basket.toy", line: 1 };
  const fix = (name) => ({ title: `Add ${name}`, kind: "quickfix", edit: adding(name) });
  const offer = (server, result, more) => server.react({ "textDocument/codeAction": { result }, ...more });

  test("are listed, previewed by number or title, and applied", async ({ pi, server }) => {
    offer(server, [fix("kiwi"), fix("lime")]);
    assertAnswer(await pi.lsp("codeAction", AT), /1\W+Add kiwi/, /2\W+Add lime/);
    assertAnswer(await pi.lsp("codeAction", { ...AT, action: "2" }), /^\+.*lime/m);
    assertAnswer(await pi.lsp("codeAction", { ...AT, action: "Add kiwi" }), /^\+.*kiwi/m);
    assert.equal(pi.read("basket.toy"), FILES["basket.toy"]);
    assertAnswer(await pi.lsp("codeAction", { ...AT, action: "Add kiwi", apply: true }));
    assert.equal(pi.read("basket.toy"), added("kiwi"));
  });

  test("apply picks the action that was previewed, even if the list has changed", async ({ pi, server }) => {
    offer(server, [fix("kiwi"), fix("lime")]);
    assertAnswer(await pi.lsp("codeAction", { ...AT, action: "2" }), /^\+.*lime/m);
    offer(server, [fix("lime"), fix("kiwi")]);
    assertAnswer(await pi.lsp("codeAction", { ...AT, action: "2", apply: true }));
    assert.equal(pi.read("basket.toy"), added("lime"));
  });

  test("an action that is not on the list is bad_input, and no action is empty", async ({ pi, server }) => {
    offer(server, [fix("kiwi")]);
    for (const action of ["7", "Add durian"]) assertStatus(await pi.lsp("codeAction", { ...AT, action, apply: true }), "bad_input", "Add kiwi");
    offer(server, []);
    assertStatus(await pi.lsp("codeAction", AT), "empty");
  });

  test("the server gets the line's own diagnostics", { "bad.toy": "BAD1\nBAD2\n" }, async ({ pi, server }) => {
    offer(server, []);
    await pi.lsp("codeAction", { path: "bad.toy", line: 2 });
    const { diagnostics } = server.received("textDocument/codeAction").at(-1).params.context;
    assert.deepEqual(diagnostics.map(({ message }) => message), ["BAD2 is not allowed"]);
  });

  test("an action with no edit yet is resolved", async ({ pi, server }) => {
    offer(server, [{ title: "Add kiwi", kind: "quickfix", data: { key: 17 } }], { "codeAction/resolve": { result: fix("kiwi") } });
    assertAnswer(await pi.lsp("codeAction", { ...AT, action: "1", apply: true }));
    assert.deepEqual(server.received("codeAction/resolve").at(-1).params.data, { key: 17 });
    assert.equal(pi.read("basket.toy"), added("kiwi"));
  });

  const COMMAND = [{ title: "Mend", command: "toy.mend", arguments: [17] }];
  const commanding = (edit) => ({ "workspace/executeCommand": { ask: [{ method: "workspace/applyEdit", params: { edit } }], result: null } });

  test("a command runs only with apply, and then its applyEdit is honoured", async ({ pi, server }) => {
    offer(server, COMMAND, commanding(adding("BADkiwi")));
    const commands = server.received("workspace/executeCommand").length;
    assertStatus(await pi.lsp("codeAction", { ...AT, action: "Mend" }), "success", "apply");
    assert.equal(server.received("workspace/executeCommand").length, commands);
    assertAnswer(await pi.lsp("codeAction", { ...AT, action: "Mend", apply: true }), "BADkiwi is not allowed");
    assert.equal(server.received("workspace/applyEdit").at(-1).result.applied, true);
    assert.equal(pi.read("basket.toy"), added("BADkiwi"));
  });

  test("a command's edit is held to the same rules", { "../outside.toy": "kiwi\n" }, async ({ pi, server }) => {
    offer(server, COMMAND, commanding({ changes: { ...adding("kiwi").changes, "{root}/../outside.toy": [textEdit(0, 0, 4, "lime")] } }));
    assertStatus(await pi.lsp("codeAction", { ...AT, action: "Mend", apply: true }), "error", "outside.toy");
    assert.deepEqual([pi.read("basket.toy"), pi.read("../outside.toy")], [FILES["basket.toy"], "kiwi\n"]);
  });

  test("organizeImports previews and applies that kind of action alone", async ({ pi, server }) => {
    offer(server, [fix("kiwi"), { title: "Tidy", kind: "source.organizeImports.toy", edit: adding("tidy") }]);
    assertAnswer(await pi.lsp("organizeImports", { path: "basket.toy" }), /^\+.*tidy/m);
    assert.equal(pi.read("basket.toy"), FILES["basket.toy"]);
    assertAnswer(await pi.lsp("organizeImports", { path: "basket.toy", apply: true }));
    assert.equal(pi.read("basket.toy"), added("tidy"));
  });
});
