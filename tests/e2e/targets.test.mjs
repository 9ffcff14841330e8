// The three ways to name a place, and the ways to spell a path.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, it } from "node:test";
import { assertAnswer, assertOmits, assertStatus, places } from "../support/expect.mjs";
import { scratch } from "../support/scratch.mjs";
import { APPLE, APPLES, FILES, sharingToy, withToy } from "../support/toy.mjs";

describe("targets", () => {
  const test = sharingToy();

  const SHELF = { "shelf.toy": "plums plum_tree\nplum plum\n\ndef plum\n\n\n\n\nfig plum\n" };
  /** A target in `SHELF`, and the line and column that the server should be asked about. */
  const AIMS = {
    "a name alone is its declaration": [{ symbol: "plum" }, [4, 5]],
    "a name with no declaration here is its first use": [{ symbol: "fig" }, [9, 1]],
    "a line picks among the uses": [{ symbol: "plum", line: 9 }, [9, 5]],
    "an occurrence picks within the line": [{ symbol: "plum", line: 2, occurrence: 2 }, [2, 6]],
    "a name is never part of a longer word": [{ symbol: "plum", occurrence: 1 }, [2, 1]],
    "a line that has drifted gives way to the nearest with the name": [{ symbol: "plum", line: 8 }, [9, 5]],
    "a line and a column are taken as they are": [{ line: 2, character: 8 }, [2, 8]],
  };
  for (const [name, [target, expected]] of Object.entries(AIMS)) {
    test(name, SHELF, async ({ pi, server }) => {
      assertAnswer(await pi.lsp("references", { path: "shelf.toy", ...target }));
      const { line, character } = server.received("textDocument/references").at(-1).params.position;
      assert.deepEqual([line + 1, character + 1], expected);
    });
  }

  test("drift is said", SHELF, async ({ pi }) => {
    assertAnswer(await pi.lsp("definition", { path: "shelf.toy", symbol: "plum", line: 8 }), /\b9\b/);
  });

  test("a writing operation refuses a line that has drifted", SHELF, async ({ pi }) => {
    assertStatus(await pi.lsp("rename", { path: "shelf.toy", symbol: "plum", line: 8, newName: "date", apply: true }), "bad_input");
    assert.equal(pi.read("shelf.toy"), SHELF["shelf.toy"]);
  });

  const TWINS = { "north.toy": "def North\n  def grow\n", "south.toy": "\ndef South\n  def grow\ndef grower\n" };

  test("a name that several symbols have is ambiguous, and each candidate is a target", TWINS, async ({ pi }) => {
    const { details, text } = assertStatus(await pi.lsp("hover", { symbol: "grow" }), "ambiguous", "north.toy", "south.toy");
    assertOmits(text, "grower");
    assert.partialDeepStrictEqual(details.locations, [{ path: "north.toy", line: 2, character: 7 }, { path: "south.toy", line: 3, character: 7 }]);
    for (const { path: file, line, character } of details.locations) assertAnswer(await pi.lsp("hover", { path: file, line, character }));
  });

  test("a container's name tells such symbols apart", TWINS, async ({ pi, server }) => {
    assertAnswer(await pi.lsp("hover", { symbol: "South.grow" }));
    assert.match(server.received("textDocument/hover").at(-1).params.textDocument.uri, /south\.toy$/);
  });

  test("a name that the project lacks is bad_input", async ({ pi }) => {
    assertStatus(await pi.lsp("definition", { symbol: "durian" }), "bad_input", "durian");
  });

  test("a path may be absolute, roundabout, or start with @", async ({ pi }) => {
    for (const spelling of [pi.path("basket.toy"), "./basket.toy", `../${path.basename(pi.cwd)}/basket.toy`, "@basket.toy"]) {
      assert.deepEqual(places(await pi.lsp("references", { ...APPLE, path: spelling })), APPLES, spelling);
    }
  });

  const ODD = "app/[id] 100% é#@+.toy";
  test("a path may hold what a URI must escape", { [ODD]: "def kiwi\nBAD1\n" }, async ({ pi }) => {
    assert.deepEqual(places(await pi.lsp("references", { path: ODD, symbol: "kiwi" })), [`${ODD}:1:5`]);
    assert.deepEqual(places(await pi.diagnostics({ path: ODD })), [`${ODD}:2:1`]);
  });
});

it(
  "a name alone is found across the project, by a server started for it",
  withToy({}, async ({ pi }) => assert.deepEqual(places(await pi.lsp("references", { symbol: "apple" })), APPLES)),
);

const parent = path.dirname(scratch(FILES, "orchard"));
it(
  "~ is the home folder",
  withToy({ cwd: path.join(parent, "orchard"), env: { HOME: parent, USERPROFILE: parent } }, async ({ pi }) => {
    assert.deepEqual(places(await pi.lsp("references", { ...APPLE, path: "~/orchard/basket.toy" })), APPLES);
  }),
);
