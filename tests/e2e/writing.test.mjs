// A workspace edit lands whole or not at all.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, it } from "node:test";
import { assertAnswer, assertOmits, assertSays, assertStatus } from "../support/expect.mjs";
import { editCall } from "../support/pi.mjs";
import { symlink } from "../support/scratch.mjs";
import { APPLE, FILES, WITH_PROBE_TOOLS, sharingToy, snapshot, textEdit, withToy } from "../support/toy.mjs";
import { until } from "../support/wait.mjs";

const POSIX = process.platform !== "win32";
const RENAME = { operation: "rename", path: "fruit.toy", symbol: "apple", newName: "fig", apply: true };
const renamed = (file) => FILES[file].replaceAll("apple", "fig");

const uri = (file) => `{root}/${file}`;
const change = (file, ...edits) => ({ textDocument: { uri: uri(file), version: null }, edits });
const create = (file, options) => ({ kind: "create", uri: uri(file), options });
const move = (from, to, options) => ({ kind: "rename", oldUri: uri(from), newUri: uri(to), options });
const remove = (file, options) => ({ kind: "delete", uri: uri(file), options });
/** A sound change, which must not land when another part of its edit cannot. */
const SOUND = change("basket.toy", textEdit(0, 0, 4, "with"));

/** Applies a rename that the server answers with `documentChanges`. */
function applyCanned({ pi, server }, ...documentChanges) {
  server.react({ "textDocument/rename": { result: { documentChanges } } });
  return pi.call("lsp", RENAME);
}

async function assertRefused(toy, changes, ...mentions) {
  const before = snapshot(toy.pi);
  assertStatus(await applyCanned(toy, ...changes), "error", ...mentions);
  assert.deepEqual(snapshot(toy.pi), before);
}

describe("writing", () => {
  const test = sharingToy({ extensions: WITH_PROBE_TOOLS, config: { feedback: { atEnd: "off" } } });

  test("without apply there is a diff, and nothing is written", async ({ pi }) => {
    const before = snapshot(pi);
    assertAnswer(await pi.call("lsp", { ...RENAME, apply: undefined }), "basket.toy", /^-.*def apple/m, /^\+.*def fig/m, "apply");
    assert.deepEqual(snapshot(pi), before);
  });

  test("with apply every file changes, no other appears, and the server knows", async ({ pi }) => {
    assertAnswer(await pi.call("lsp", RENAME), "fruit.toy", "basket.toy", /no new errors/i);
    assert.deepEqual(fs.readdirSync(pi.cwd).sort(), Object.keys(FILES).sort());
    for (const file of Object.keys(FILES)) assert.equal(pi.read(file), renamed(file));
    assert.equal(assertAnswer(await pi.lsp("references", { symbol: "fig" })).details.resultCount, 5);
  });

  test("the result reports the errors that the change brought", async (toy) => {
    assertAnswer(await applyCanned(toy, change("fruit.toy", textEdit(0, 4, 9, "fig"))), "basket.toy", "apple is not defined");
  });

  test("a rename that changes nothing is not a success", async ({ pi, server }) => {
    server.react({ "textDocument/rename": { result: null } });
    assertStatus(await pi.call("lsp", RENAME), "empty");
  });

  test("byte order marks, mixed line ends and a missing last line end stay", { "mixed.toy": "\uFEFFapple\r\n \t\napple\rapple" }, async ({ pi }) => {
    assertAnswer(await pi.call("lsp", RENAME));
    assert.equal(pi.read("mixed.toy"), "\uFEFFfig\r\n \t\nfig\rfig");
  });

  test("new lines take the file's line end", { "dos.toy": "one\r\ntwo\r\n" }, async (toy) => {
    assertAnswer(await applyCanned(toy, change("dos.toy", textEdit(1, 0, 0, "half\n"))));
    assert.equal(toy.pi.read("dos.toy"), "one\r\nhalf\r\ntwo\r\n");
  });

  if (POSIX) {
    test("modes and symlinks stay, and a file with two names changes once", { "real.toy": "apple apple\n", "link.toy": symlink("real.toy") }, async ({ pi }) => {
      fs.chmodSync(pi.path("real.toy"), 0o751);
      assertAnswer(await pi.call("lsp", RENAME));
      assert.deepEqual([pi.read("real.toy"), fs.readlinkSync(pi.path("link.toy")), fs.statSync(pi.path("real.toy")).mode & 0o777], ["fig fig\n", "real.toy", 0o751]);
    });

    test("a symlink is no way out of the working directory", { "../beyond/x.toy": "kiwi\n", out: symlink("../beyond") }, async (toy) => {
      await assertRefused(toy, [SOUND, change("out/x.toy", textEdit(0, 0, 4, "lime"))]);
      assert.equal(toy.pi.read("../beyond/x.toy"), "kiwi\n");
    });
  }

  test("edits may come in any order, and twice", async (toy) => {
    const [early, late] = [textEdit(0, 4, 9, "fig"), textEdit(1, 9, 14, "fig")];
    assertAnswer(await applyCanned(toy, change("fruit.toy", late, early, late, early)));
    assert.equal(toy.pi.read("fruit.toy"), renamed("fruit.toy"));
  });

  test("several inserts at one place keep their order, before a replacement there", async (toy) => {
    assertAnswer(await applyCanned(toy, change("fruit.toy", ...["c_", "a_", "b_"].map((text) => textEdit(1, 4, 4, text)), textEdit(1, 4, 8, "plum"))));
    assert.equal(toy.pi.read("fruit.toy"), "def apple\ndef c_a_b_plum apple\n");
  });

  test("documentChanges wins over changes", async ({ pi, server }) => {
    const changes = { [uri("basket.toy")]: [textEdit(0, 0, 4, "WRONG")] };
    server.react({ "textDocument/rename": { result: { changes, documentChanges: [SOUND] } } });
    assertAnswer(await pi.call("lsp", RENAME));
    assert.equal(pi.read("basket.toy"), FILES["basket.toy"].replace("from", "with"));
  });

  test("creates, moves and deletes happen in order, each on the result of the last", { "old.toy": "old\n", "spare.toy": "spare\n" }, async (toy) => {
    const result = await applyCanned(
      toy,
      create("made/new.toy"),
      change("made/new.toy", textEdit(0, 0, 0, "new\n")),
      change("old.toy", textEdit(0, 3, 3, "er")),
      move("old.toy", "moved/old.toy"),
      change("moved/old.toy", textEdit(0, 5, 5, " still")),
      remove("spare.toy"),
    );
    assertAnswer(result, "made/new.toy", "moved/old.toy", "spare.toy");
    assert.deepEqual(["made/new.toy", "moved/old.toy"].map((file) => toy.pi.read(file)), ["new\n", "older still\n"]);
    assert.deepEqual(["old.toy", "spare.toy"].filter((file) => toy.pi.exists(file)), []);
  });

  test("a create that may be ignored leaves an existing file alone", async (toy) => {
    assertAnswer(await applyCanned(toy, create("fruit.toy", { ignoreIfExists: true }), SOUND));
    assert.equal(toy.pi.read("fruit.toy"), FILES["fruit.toy"]);
  });

  const HAZARDS = { "latin.toy": Buffer.from("caf\xe9\n", "latin1"), "node_modules/dep/x.toy": "kiwi\n", "../outside.toy": "kiwi\n", "plain.txt": "text\n" };
  const UNSAFE = {
    "overlapping edits": [change("fruit.toy", textEdit(0, 0, 6, "a"), textEdit(0, 4, 9, "b")), "fruit.toy"],
    "a missing file": [change("gone.toy", textEdit(0, 0, 0, "a")), "gone.toy"],
    "a file that is not UTF-8": [change("latin.toy", textEdit(0, 0, 1, "k")), "latin.toy"],
    "a move onto an existing file": [move("fruit.toy", "plain.txt"), "plain.txt"],
    "a move of a missing file": [move("gone.toy", "back.toy"), "gone.toy"],
    "a create over an existing file": [create("fruit.toy"), "fruit.toy"],
    "a file outside the working directory": [change("../outside.toy", textEdit(0, 0, 4, "lime")), "outside.toy"],
    "a move out of the working directory": [move("fruit.toy", "../escaped.toy"), "escaped.toy"],
    "a delete outside the working directory": [remove("../outside.toy"), "outside.toy"],
    "a file in a dependency folder": [change("node_modules/dep/x.toy", textEdit(0, 0, 4, "lime")), "node_modules"],
    "a URI that is no file": [{ textDocument: { uri: "untitled:one", version: null }, edits: [textEdit(0, 0, 0, "a")] }, "untitled:one"],
    "a malformed edit": [change("fruit.toy", { newText: "no range" })],
    "a failure midway": [create("plain.txt/under-a-file.toy"), "plain.txt"],
  };
  for (const [what, [unsafe, ...mentions]] of Object.entries(UNSAFE)) {
    test(`${what} means that nothing is written`, HAZARDS, async (toy) => {
      await assertRefused(toy, [SOUND, create("aaa.toy"), unsafe], ...mentions);
      assert.equal(toy.pi.read("../outside.toy"), "kiwi\n");
    });
  }

  test("a file that changed since the plan is planned for again", async ({ pi, server }) => {
    server.react({ "textDocument/rename": [{ write: { "basket.toy": `moved down\n${FILES["basket.toy"]}` } }, {}] });
    assertAnswer(await pi.call("lsp", RENAME));
    assert.equal(pi.read("basket.toy"), `moved down\n${renamed("basket.toy")}`);
  });

  test("twice at most", async ({ pi, server }) => {
    const asked = server.received("textDocument/rename").length;
    const versions = Array.from({ length: 12 }, (_, index) => "\n".repeat(index + 1) + FILES["basket.toy"]);
    server.react({ "textDocument/rename": versions.map((text) => ({ write: { "basket.toy": text } })) });
    assertStatus(await pi.call("lsp", RENAME), "error", /chang/);
    assert.equal(server.received("textDocument/rename").length - asked, 3);
    assert.deepEqual([pi.read("fruit.toy"), pi.read("basket.toy")], [FILES["fruit.toy"], versions[2]]);
  });

  test("it waits in pi's mutation queue, so another tool's write is not lost", async ({ pi, server }) => {
    const asked = server.received("textDocument/rename").length;
    const pending = pi.batch(["slow_prepend", { path: "basket.toy", text: "theirs\n", until: "release" }], ["lsp", RENAME]);
    await until("the rename is planned", () => server.received("textDocument/rename").length > asked);
    // A round trip through pi, in which a write that ignored the queue would land.
    await pi.rpc.request({ type: "bash", command: "sleep 0.3" });
    assert.equal(pi.read("fruit.toy"), FILES["fruit.toy"]);
    pi.write({ release: "" });
    assertAnswer((await pending)[1]);
    assert.deepEqual([pi.read("basket.toy"), pi.read("fruit.toy")], [`theirs\n${renamed("basket.toy")}`, renamed("fruit.toy")]);
  });

  test("two renames and an edit of the same files, in parallel, all land", async ({ pi }) => {
    const results = await pi.batch(["lsp", RENAME], ["lsp", { ...RENAME, symbol: "pear", newName: "quince" }], editCall("basket.toy", "from", "top\nfrom"));
    assert.deepEqual(results.filter(({ isError }) => isError), []);
    for (const file of ["fruit.toy", "basket.toy"]) assert.equal(pi.read(file), renamed(file).replaceAll("pear", "quince").replace("from", "top\nfrom"));
  });

  test("a server's own applyEdit is refused outside a writing call", async ({ pi, server }) => {
    server.react({ "textDocument/definition": { ask: [{ method: "workspace/applyEdit", params: { edit: { documentChanges: [SOUND] } } }] } });
    assertOmits(assertAnswer(await pi.lsp("definition", APPLE)).text, "with");
    assert.equal(server.received("workspace/applyEdit").at(-1).result.applied, false);
    assert.equal(pi.read("basket.toy"), FILES["basket.toy"]);
  });
});

// File modes do not bind root, so there pi runs without the capability to override them.
const WITHOUT_OVERRIDE = ["setpriv", "--bounding-set=-dac_override", process.execPath];
const isRoot = process.getuid?.() === 0;
it(
  "a read-only file means that every file stays as it was",
  { skip: isRoot && spawnSync(WITHOUT_OVERRIDE[0], [...WITHOUT_OVERRIDE.slice(1), "-v"]).status !== 0 && "root can write any file" },
  withToy({ runtime: isRoot ? WITHOUT_OVERRIDE : undefined, files: { "zzz.toy": "kiwi\n", "spare.toy": "spare\n" } }, async (toy) => {
    fs.chmodSync(toy.pi.path("zzz.toy"), 0o444);
    await assertRefused(toy, [SOUND, move("fruit.toy", "moved.toy"), remove("spare.toy"), change("zzz.toy", textEdit(0, 0, 4, "lime"))], "zzz.toy");
  }),
);

// Past a file size limit a write fails, as on a full disk, provided that the signal is handled.
const WITH_SMALL_DISK = ["sh", "-c", 'ulimit -f 1024; exec "$0" "$@"', process.execPath, "--import", 'data:text/javascript,process.on("SIGXFSZ", () => {})'];
it(
  "a disk that fills up means that every file stays as it was",
  { skip: !POSIX && "needs ulimit" },
  withToy({ runtime: WITH_SMALL_DISK, files: { "zzz.toy": "kiwi\n" } }, async (toy) => {
    await assertRefused(toy, [SOUND, create("new.toy"), change("zzz.toy", textEdit(0, 0, 4, "-".repeat(1_500_000)))], "zzz.toy");
    assertSays((await toy.pi.lsp("references", APPLE)).text, "from fruit use apple");
  }),
);
