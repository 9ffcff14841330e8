// An edit's report, in each language: every file that it broke, and nothing that was broken before.
import path from "node:path";
import { assertClean, assertNoNewErrors, assertOmits, assertSays, reportOf } from "../support/expect.mjs";
import { change, forEachServer } from "../support/real.mjs";

forEachServer((test, { lacks, sample: { lib, direct, deep, far, decoy, importers, addParameter, retypeLabel, addOldError } }) => {
  // First, so that the server is cold.
  test("old errors are not repeated, even when they move", async (pi) => {
    change(pi, lib, addOldError);
    const report = reportOf(await pi.edit(lib, "width * height", "width * freshMistake"));
    assertSays(report, "freshMistake");
    assertOmits(report, "oldMistake", "may predate");
    assertNoNewErrors(await pi.call("write", { path: lib, content: `\n\n${pi.read(lib).replace("freshMistake", "height")}` }));
  });

  test("a new parameter breaks unopened callers, also through re-exports, and the fix clears them", async (pi) => {
    const report = reportOf(await pi.edit(lib, ...addParameter));
    assertSays(report, direct, deep);
    assertOmits(report, decoy, "may predate", /not checked/i);
    assertNoNewErrors(await pi.edit(lib, ...addParameter.toReversed()));
    assertClean(await pi.diagnostics({ severity: "error" }));
  });

  if (!lacks.includes("inferredReturns")) {
    test("an inferred type breaks a file two imports away", async (pi) => {
      assertSays(reportOf(await pi.edit(lib, ...retypeLabel)), far);
    });
  }

  test("a harmless change of a body is clean", async (pi) => {
    assertNoNewErrors(await pi.edit(lib, "width * height", "height * width"));
  });

  test("a shell command that edits a file is judged like an edit", async (pi) => {
    const report = (await pi.bash(`sed 's/${addParameter[0]}/${addParameter[1]}/' ${lib} > edited && mv edited ${lib}`)).text;
    assertSays(report, direct, deep);
  });

  test("a deleted file breaks its importers, and so does a move after the user has put it back", async (pi) => {
    assertClean(await pi.diagnostics({ scope: "workspace", severity: "error" }));
    const text = pi.read(lib);
    const deleted = await pi.bash(`rm ${lib}`);
    assertSays(deleted.text, ...importers);
    assertOmits(deleted.text, "may predate");
    pi.write({ [lib]: text });
    assertSays((await pi.bash(`mv ${lib} elsewhere${path.extname(lib)}`)).text, ...importers);
  });

  test("a caller that was broken before is not reported again", async (pi) => {
    change(pi, direct, [", 2)", ", callerMistake)"]);
    const report = reportOf(await pi.edit(lib, ...addParameter));
    assertSays(report, deep);
    assertOmits(report, /callerMistake\W* (is not|in this|used when)|(name|undefined:|value) \W*callerMistake/i);
  });
});
