// Sibling packages are covered from the very first call, when no file of theirs has been opened.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAnswer, assertSays, filesOf, reportOf } from "../support/expect.mjs";
import { SERVERS, assertCompiles, withServer } from "../support/real.mjs";
import { cargoWorkspace, goWork, npmWorkspaces } from "../support/samples/monorepos.mjs";

const MONOREPOS = [
  ...["tsc", "typescript-language-server", "vtsls"].flatMap((id) => [
    [id, "npm workspaces", npmWorkspaces({ references: false })],
    [id, "npm workspaces with project references", npmWorkspaces({ references: true })],
  ]),
  ["gopls", "go.work", goWork],
  ["rust-analyzer", "a Cargo workspace", cargoWorkspace],
];

for (const [id, layout, { files, symbol, users, compile }] of MONOREPOS) {
  describe(`${id}, ${layout}`, { skip: SERVERS[id].skip }, () => {
    const [core, ...apps] = users;

    it("references cover every package, from one process, and so does an edit's report", () =>
      withServer(id, { files }, async (pi) => {
        assert.deepEqual(filesOf(await pi.lsp("references", { path: core, symbol })), users);
        const fromApp = await pi.lsp("references", { path: apps[1], symbol });
        assert.deepEqual(filesOf(fromApp), users);
        assert.equal(fromApp.details.servers.length, 1);
        assertSays(reportOf(await pi.edit(core, ...SERVERS[id].sample.addParameter)), ...apps);
      }));

    it("a rename from one package reaches the others", () =>
      withServer(id, { files }, async (pi) => {
        assertAnswer(await pi.lsp("rename", { path: apps[0], symbol, newName: "Surface", apply: true }));
        for (const file of users) assert.equal(pi.read(file), files[file].replaceAll(symbol, "Surface"));
        assertCompiles(pi, compile);
      }));
  });
}
