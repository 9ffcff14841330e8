// Which folder a server is started for.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { assertAnswer, assertSays, assertStatus, filesOf, places } from "../support/expect.mjs";
import { scratch, symlink } from "../support/scratch.mjs";
import { APPLE, APPLES, FILES, range, sharingToy, withToy } from "../support/toy.mjs";

const KIWI = "def kiwi\n";
const GIT_HEAD = "ref: refs/heads/main\n";

/** The root of the process that answers for `file`, relative to the working directory. */
async function rootOf({ pi, server }, file) {
  assertStatus(await pi.lsp("definition", { path: file, symbol: "kiwi" }), "success");
  const { pid } = server.received("textDocument/definition").at(-1);
  const { rootUri } = server.received("initialize").find((message) => message.pid === pid).params;
  return path.relative(pi.cwd, fileURLToPath(rootUri)).replaceAll(path.sep, "/");
}

describe("markers", () => {
  const test = sharingToy({ spec: { rootMarkers: ["toy.root", "toy.sub", ".git"] } });

  test("a better marker beats a nearer one", { "a/toy.sub": "", "a/x.toy": KIWI }, async (toy) => {
    assert.equal(await rootOf(toy, "a/x.toy"), "");
  });

  test("of one marker, the nearest wins", { "b/toy.root": "", "b/deep/x.toy": KIWI }, async (toy) => {
    assert.equal(await rootOf(toy, "b/deep/x.toy"), "b");
  });

  test("a root is never above the file's repository", { "c/.git/HEAD": GIT_HEAD, "c/x.toy": KIWI, "d/.git": "gitdir: ../c/.git\n", "d/x.toy": KIWI }, async (toy) => {
    assert.equal(await rootOf(toy, "c/x.toy"), "c");
    assert.equal(await rootOf(toy, "d/x.toy"), "d");
  });

  test("a marker made during the session counts", { "e/x.toy": KIWI }, async (toy) => {
    assert.equal(await rootOf(toy, "e/x.toy"), "");
    await toy.pi.bash("touch e/toy.root");
    assert.equal(await rootOf(toy, "e/x.toy"), "e");
  });

  test("a dependency's file uses the server that led to it", { "node_modules/dep/toy.root": "", "node_modules/dep/x.toy": KIWI }, async (toy) => {
    toy.server.react({ "textDocument/definition": [{ result: { uri: "{root}/node_modules/dep/x.toy", range: range(0, 4, 8) } }, {}] });
    assert.deepEqual(places(await toy.pi.lsp("definition", APPLE)), ["node_modules/dep/x.toy:1:5"]);
    assert.equal(await rootOf(toy, "node_modules/dep/x.toy"), "");
  });

  test("so does one outside the working directory", { "../store/dep/toy.root": "", "../store/dep/x.toy": KIWI }, async (toy) => {
    const file = toy.pi.path("../store/dep/x.toy");
    toy.server.react({ "textDocument/definition": [{ result: { uri: pathToFileURL(file).href, range: range(0, 4, 8) } }, {}] });
    assertAnswer(await toy.pi.lsp("definition", APPLE), "def kiwi");
    assert.equal(await rootOf(toy, file), "");
  });
});

it(
  "parallel first calls share one process for each root, and a project-wide call covers them all",
  withToy({ files: { "other/toy.root": "", "other/x.toy": `${KIWI}BAD1\n`, "bad.toy": "BAD2\n" } }, async ({ pi, server }) => {
    const targets = [...Array.from({ length: 8 }, () => APPLE), { path: "other/x.toy", symbol: "kiwi" }];
    for (const result of await pi.batch(...targets.map((target) => ["lsp", { operation: "definition", ...target }]))) assertAnswer(result);
    assert.deepEqual(server.starts().map(({ cwd }) => cwd).sort(), [pi.cwd, pi.path("other")]);
    assert.deepEqual(filesOf(await pi.diagnostics({ scope: "workspace" })), ["bad.toy", "other/x.toy"]);
    assert.deepEqual(places(await pi.lsp("workspaceSymbol", { query: "kiwi" })), ["other/x.toy:1:5"]);
  }),
);

it(
  "a root is never above the working directory, and an answer says when that cut the project short",
  withToy({ cwd: path.join(scratch({ ...FILES, ".git/HEAD": GIT_HEAD, "inner/x.toy": KIWI }), "inner") }, async (toy) => {
    assert.equal(await rootOf(toy, "x.toy"), "");
    const { details, text } = await toy.pi.lsp("references", { path: "x.toy", symbol: "kiwi" });
    assert.ok(details.notes?.length > 0, text);
    assertSays(text, /working directory/);
  }),
);

it(
  "a stray .git above the project does nothing",
  withToy({ cwd: scratch({ "../.git/HEAD": GIT_HEAD, "x.toy": KIWI }), spec: { rootMarkers: [".git"] } }, async (toy) => {
    assert.equal(await rootOf(toy, "x.toy"), "");
  }),
);

it(
  "a server without singleFileSupport needs a marker",
  withToy({ spec: { rootMarkers: ["toy.project"], singleFileSupport: false } }, async ({ pi, server }) => {
    assertStatus(await pi.lsp("definition", APPLE), "no_server", "toy.project");
    assert.deepEqual(server.starts(), []);
  }),
);

it(
  "a working directory reached through a symlink gives plain relative paths",
  withToy({ cwd: path.join(scratch({ link: symlink(scratch(FILES)) }), "link") }, async ({ pi, server }) => {
    assert.deepEqual(places(await pi.lsp("references", APPLE)), APPLES);
    assert.deepEqual(places(await pi.lsp("references", { ...APPLE, path: pi.path("basket.toy") })), APPLES);
    assert.equal(server.starts().length, 1);
  }),
);
