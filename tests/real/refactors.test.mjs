// Each writing operation, in each language, ends in a project that its compiler accepts.
import assert from "node:assert/strict";
import { assertAnswer, assertOmits, assertSays, assertStatus } from "../support/expect.mjs";
import { assertCompiles, change, compile, forEachServer } from "../support/real.mjs";

forEachServer((test, { lacks, sample }) => {
  const { files, lib, direct, decoy, users, names, move } = sample;
  const assertUntouched = (pi) => assert.deepEqual(users.map((file) => pi.read(file)), users.map((file) => files[file]));

  test("rename", async (pi) => {
    const rename = { path: direct, symbol: names.area, newName: names.surface };
    assertAnswer(await pi.lsp("rename", rename), ...users);
    assertUntouched(pi);
    assertAnswer(await pi.lsp("rename", { ...rename, apply: true }), /no new errors/i);
    // Exact text also rules out `area as surface`.
    for (const file of users) assert.equal(pi.read(file), files[file].replaceAll(names.area, names.surface));
    assert.equal(pi.read(decoy), files[decoy]);
    assertCompiles(pi, sample.compile);
  });

  test(lacks.includes("renameFile") ? "renameFile is unsupported, and moves nothing" : "renameFile", async (pi) => {
    const result = await pi.lsp("renameFile", { ...move, apply: true });
    if (lacks.includes("renameFile")) {
      assertStatus(result, "unsupported");
      return assertUntouched(pi);
    }
    assertAnswer(result, direct, /no new errors/i);
    assert.deepEqual([pi.exists(lib), pi.exists(move.newName)], [false, true]);
    assertCompiles(pi, sample.compile);
  });

  test(lacks.includes("importFix") ? "codeAction offers no import" : "codeAction adds a missing import", async (pi) => {
    change(pi, direct, sample.missingImport);
    const at = { path: direct, line: pi.read(direct).split("\n").findIndex((line) => line.includes("Square")) + 1 };
    const listing = await pi.lsp("codeAction", at);
    if (lacks.includes("importFix")) return assertStatus(listing, "empty");
    assert.equal(compile(pi, sample.compile).accepted, false);
    const [, action] = assertAnswer(listing).text.match(/^(\d+)\W(?=.*import).*(shapes|inner)/im) ?? assert.fail(listing.text);
    assertAnswer(await pi.lsp("codeAction", { ...at, action }), /^\+.*(shapes|inner)/m);
    assertAnswer(await pi.lsp("codeAction", { ...at, action, apply: true }));
    assertCompiles(pi, sample.compile);
  });

  test(lacks.includes("organizeImports") ? "organizeImports is unsupported" : "organizeImports", async (pi) => {
    const { edit, name } = sample.unusedImport;
    change(pi, direct, edit);
    const result = await pi.lsp("organizeImports", { path: direct, apply: true });
    if (lacks.includes("organizeImports")) {
      assertStatus(result, "unsupported");
      return assertSays(pi.read(direct), name);
    }
    assertAnswer(result);
    assertOmits(pi.read(direct), name);
    assertCompiles(pi, sample.compile);
  });
});
