// Each reading operation, in each language.
import assert from "node:assert/strict";
import { assertAnswer, assertClean, assertOmits, assertSays, assertStatus, filesOf, places } from "../support/expect.mjs";
import { change, find, forEachServer, spell } from "../support/real.mjs";

forEachServer((test, { id, lacks, sample: { lib, direct, decoy, far, users, names, addOldError } }) => {
  const call = { path: direct, symbol: names.area };
  const declared = (pi, name) => spell(find(pi, lib, new RegExp(`(function|def|func|fn|class|interface|type|trait|struct) ${name}\\b`), name));
  const callSite = (pi) => find(pi, direct, /😀/, names.area);
  const inLib = (symbol) => ({ path: lib, symbol });

  /** A test of one operation, or that it is `unsupported` where the server lacks it. */
  const operation = (name, target, check) =>
    test(lacks.includes(name) ? `${name} is unsupported` : name, async (pi) => {
      const result = await pi.lsp(name, typeof target === "function" ? target(pi) : target);
      if (lacks.includes(name)) assertStatus(result, "unsupported");
      else await check(assertAnswer(result), pi);
    });

  // First, so that it is asked of a cold server.
  operation("references", inLib(names.area), (result, pi) => {
    assert.deepEqual(filesOf(result), users);
    assert.ok(places(result).includes(spell(callSite(pi))));
    assertSays(JSON.stringify(result.details.servers), `"${id}"`);
  });

  for (const name of ["definition", "declaration"]) {
    operation(name, callSite, (result, pi) => assert.deepEqual(places(result), [declared(pi, names.area)]));
  }

  operation("typeDefinition", { path: direct, symbol: "tile" }, (result, pi) => assert.deepEqual(places(result), [declared(pi, "Square")]));

  operation("implementation", inLib("Shape"), ({ text }) => assertSays(text, "Square"));

  operation("hover", call, ({ text }) => assertSays(text, "width", "The size of a rectangle"));

  operation("signatureHelp", (pi) => find(pi, direct, /😀/, "2"), ({ text }) => assertSays(text, "width", "height"));

  operation("documentSymbol", { path: lib }, (result, pi) => {
    for (const name of ["Shape", "Square", names.area]) assert.ok(places(result).includes(declared(pi, name)), result.text);
  });

  operation("workspaceSymbol", { query: "Square" }, (result, pi) => assert.ok(places(result).includes(declared(pi, "Square")), result.text));

  operation("incomingCalls", inLib(names.area), ({ text }) => assertSays(text, names.report, direct));

  operation("outgoingCalls", { path: direct, symbol: names.report }, ({ text }) => assertSays(text, names.area, lib));

  operation("supertypes", inLib("Square"), (result, pi) => assert.ok(places(result).includes(declared(pi, "Shape")), result.text));

  operation("subtypes", inLib("Shape"), (result, pi) => assert.ok(places(result).includes(declared(pi, "Square")), result.text));

  operation("context", callSite, ({ text }) => {
    assertSays(text, "The size of a rectangle", "width * height", ...users);
    assertOmits(text, decoy);
  });

  operation("capabilities", { path: lib }, ({ text }) => assertSays(text, id, "references"));

  test("a name alone is found, though other files import and re-export it", async (pi) => {
    assert.deepEqual(places(await pi.lsp("definition", { symbol: "Square" })), [declared(pi, "Square")]);
    assertAnswer(await pi.lsp("hover", { symbol: names.report }), names.report);
  });

  test("a member is found by its container", async (pi) => {
    const symbol = names.area === "Area" ? "Square.Size" : "Square.size";
    assert.ok(filesOf(await pi.lsp("references", { symbol })).includes(direct));
  });

  test("diagnostics of a file, and of the workspace, follow the disk", async (pi) => {
    assertClean(await pi.diagnostics({ scope: "workspace", severity: "error" }));
    change(pi, lib, addOldError);
    assert.deepEqual(places(await pi.diagnostics({ scope: "workspace", severity: "error" })), [spell(find(pi, lib, /oldMistake/, "oldMistake"))]);
    assertAnswer(await pi.diagnostics({ path: lib }), "oldMistake");
    assertClean(await pi.diagnostics({ path: far, severity: "error" }));
    change(pi, lib, addOldError.toReversed());
    assertClean(await pi.diagnostics({ path: lib, severity: "error" }));
  });
});
