// The report after a batch of tool calls: which errors it holds, and which result carries it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, it } from "node:test";
import { assertAnswer, assertNoNewErrors, assertOmits, assertSays, count, readIn, reportOf } from "../support/expect.mjs";
import { editCall } from "../support/pi.mjs";
import { APPLE, WITH_PROBE_TOOLS, sharingToy, withToy } from "../support/toy.mjs";

const QUIET_END = { feedback: { atEnd: "off" } };
const LEGACY = { "legacy.toy": "first\nBADold\nuse nothing\nlast\n" };
const OLD_ERRORS = ["BADold", "nothing is not defined"];
const shell = (command) => ["bash", { command }];

describe("after a batch", () => {
  const test = sharingToy({ config: QUIET_END, extensions: WITH_PROBE_TOOLS });
  const warm = async (pi) => assertAnswer(await pi.lsp("definition", APPLE));

  test("an edit, a write and a shell command each report their error, and still succeed", async ({ pi }) => {
    assertSays(reportOf(await pi.edit("fruit.toy", "def pear", "BADedit def pear")), "fruit.toy", "BADedit is not allowed");
    const written = reportOf(await pi.call("write", { path: "new/one.toy", content: "\n  BADwrite\n" }));
    assertSays(written, "new/one.toy", "2:3", "BADwrite is not allowed");
    const { text, isError } = await pi.bash("echo BADshell >> basket.toy");
    assertSays(text, "BADshell is not allowed");
    assertOmits(written + text, "BADedit", "may predate");
    assert.equal(isError, false);
  });

  test("a shell command that failed reports what it changed, and stays failed", async ({ pi }) => {
    await warm(pi);
    const { text, isError } = await pi.bash("echo BADshell >> basket.toy; exit 1");
    assertSays(text, "BADshell is not allowed");
    assert.equal(isError, true);
  });

  test("a clean edit adds one short line that says how much was checked", LEGACY, async ({ pi }) => {
    const result = await pi.edit("legacy.toy", "last", "final");
    assertNoNewErrors(result);
    assert.match(reportOf(result), /^(?=.*\d).{1,100}$/);
  });

  test("what changes no source file adds nothing", { "notes.qqq": "plain\n" }, async ({ pi }) => {
    await warm(pi);
    assert.equal((await pi.bash("echo hello; touch fruit.toy")).text.trim(), "hello");
    assert.equal(reportOf(await pi.edit("notes.qqq", "plain", "BAD1")), "");
    assertOmits((await pi.edit("fruit.toy", "no such text", "BAD1")).text, /no new errors|is not allowed/i);
  });

  test("old errors that moved are not new", LEGACY, async ({ pi }) => {
    assertNoNewErrors(await pi.edit("legacy.toy", "first\n", "first\nsecond\nthird\n"));
    assertNoNewErrors(await pi.edit("legacy.toy", "BADold", "indented BADold"));
    assertNoNewErrors(await pi.call("write", { path: "legacy.toy", content: "use nothing\nmiddle\nindented BADold\n" }));
  });

  test("nor are they in a file that was moved", LEGACY, async ({ pi }) => {
    await warm(pi);
    assertOmits((await pi.bash("mv legacy.toy moved.toy")).text, ...OLD_ERRORS);
  });

  test("a second error like an old one is new, at its own line", LEGACY, async ({ pi }) => {
    const report = reportOf(await pi.edit("legacy.toy", "first\n", "x BADold\nfirst\n"));
    assert.equal(count(report, "BADold is not allowed"), 1, report);
    assertSays(report, "1:3");
  });

  test("an error that was fixed and comes back is new again", async ({ pi }) => {
    assertSays(reportOf(await pi.edit("fruit.toy", "def pear", "BADagain")), "BADagain");
    assertNoNewErrors(await pi.edit("fruit.toy", "BADagain", "def pear"));
    assertSays(reportOf(await pi.edit("fruit.toy", "def pear", "BADagain")), "BADagain");
  });

  test("warnings and hints are not reported", async ({ pi }) => {
    assertNoNewErrors(await pi.edit("fruit.toy", "def pear", "WARN1 HINT1 def pear"));
  });

  test("unopened dependents are checked, for their new errors alone", { "user.toy": "BADold\nfrom fruit use pear\n" }, async ({ pi }) => {
    const report = reportOf(await pi.edit("fruit.toy", "def pear", "def plum"));
    assertSays(report, "user.toy", "pear is not defined");
    assertOmits(report, "BADold", "may predate");
  });

  test("a deleted file's dependents are checked", async ({ pi }) => {
    await warm(pi);
    assertSays((await pi.bash("rm fruit.toy")).text, "basket.toy", "apple is not defined");
  });

  test("a deleted file that returns brings no new error", async ({ pi }) => {
    pi.write(LEGACY);
    await warm(pi);
    await pi.bash("mv legacy.toy legacy.kept");
    assert.doesNotMatch((await pi.bash("mv legacy.kept legacy.toy")).text, /\d new error/);
  });

  test("the end state is judged, once, on the last result to finish", async ({ pi }) => {
    await warm(pi);
    const afterTheEdit = "until grep -q BADpassing basket.toy; do sleep 0.05; done; sleep 0.3; echo BADlasting > basket.toy";
    const run = await pi.run([shell(afterTheEdit), editCall("basket.toy", "😀é", "BADpassing"), ["read", { path: "toy.root" }]]);
    assertSays(run.results[0].text, "BADlasting is not allowed");
    assert.equal(reportOf(run.results[1]), "");
    assert.equal(count(readIn(run), "is not allowed"), 1);
  });

  test("two edits that only make sense together are clean", async ({ pi }) => {
    const run = await pi.run([editCall("fruit.toy", "def apple\n", "def fig\n"), editCall("basket.toy", "use apple", "use fig")]);
    assert.equal(readIn(run).match(/no new errors/gi)?.length, 1, readIn(run));
    assertOmits(readIn(run), "is not defined");
  });

  test("a call that pi rejects does not swallow the report", async ({ pi }) => {
    for (const [index, invalid] of [["edit", { nonsense: true }], ["no_such_tool", {}]].entries()) {
      const write = ["write", { path: `new${index}.toy`, content: `BAD${index}\n` }];
      assert.equal(count(readIn(await pi.run(index ? [write, invalid] : [invalid, write])), `BAD${index} is not allowed`), 1);
    }
  });

  test("a nested result never carries the report, and the model still gets it", async ({ pi }) => {
    const [tool, args] = editCall("fruit.toy", "def pear", "BADnested");
    const run = await pi.run([["nest", { tool, args }]]);
    assert.equal(reportOf(run.results.find((result) => result.tool === "edit")), "");
    assert.equal(count(readIn(run), "BADnested is not allowed"), 1, readIn(run));
  });

  test("changes made between tool calls are not the model's", async ({ pi }) => {
    await warm(pi);
    pi.write({ "fruit.toy": "def pear\nBADeditor\n", "other.toy": "BADother\n" });
    assert.equal((await pi.bash("echo hello")).text.trim(), "hello");
    pi.write({ "fruit.toy": "def pear\nBADeditor\nBADlater\n" });
    assertNoNewErrors(await pi.edit("fruit.toy", "def pear", "def pear plum"));
  });

  test("nor are those of a moved git HEAD", async ({ pi }) => {
    const git = (...args) => execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args], { cwd: pi.cwd, stdio: "pipe" });
    const commit = () => ["add .", "commit -m work --no-gpg-sign"].forEach((line) => git(...line.split(" ")));
    git("init", "-b", "main");
    commit();
    git("switch", "-c", "broken");
    pi.write(Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`theirs/${index}.toy`, "fine BADtheirs\n"])));
    commit();
    git("switch", "main");
    await warm(pi);
    assertOmits((await pi.bash("git switch -q broken")).text, "BADtheirs");
    assertNoNewErrors(await pi.edit("theirs/7.toy", "fine", "finer"));
  });

  test("the baseline outlives /reload", async ({ pi }) => {
    assertSays(reportOf(await pi.edit("fruit.toy", "def pear", "BADfirst def pear")), "BADfirst");
    await pi.reload();
    const report = reportOf(await pi.edit("fruit.toy", "def pear", "BADsecond def pear"));
    assertSays(report, "BADsecond");
    assertOmits(report, "BADfirst", "may predate");
  });

  test("a report is cut at 5 a file and 20 in all, with its true total", async ({ pi }) => {
    const errors = (length) => Array.from({ length }, (_, index) => `BAD${index}\n`).join("");
    const one = reportOf(await pi.call("write", { path: "one.toy", content: errors(77) }));
    assert.equal(count(one, "is not allowed"), 5);
    assertSays(one, "77");
    const many = readIn(await pi.run([..."abcdefghi"].map((name) => ["write", { path: `${name}.toy`, content: errors(7) }])));
    assert.equal(count(many, "is not allowed"), 20);
    assertSays(many, "63");
  });

  test("a report gives no orders", async ({ pi }) => {
    assertOmits(reportOf(await pi.edit("fruit.toy", "def pear", "BAD1")), /\b(please|must|should|fix)\b/i);
  });
});

for (const diagnostics of ["pull", "push", "late", "unversioned"]) {
  it(
    `an edit starts a cold ${diagnostics} server, and tells new errors from old`,
    withToy({ script: { diagnostics }, config: QUIET_END, files: LEGACY }, async ({ pi }) => {
      const report = reportOf(await pi.edit("legacy.toy", "first", "BADnew"));
      assertSays(report, "BADnew is not allowed");
      assertOmits(report, ...OLD_ERRORS, "may predate");
      assertNoNewErrors(await pi.edit("legacy.toy", "BADnew", "first"));
    }),
  );
}

it(
  "feedback.scope touched leaves dependents out, and feedback.severity lets warnings in",
  withToy({ config: { feedback: { atEnd: "off", scope: "touched", severity: "warning" } } }, async ({ pi }) => {
    const report = reportOf(await pi.edit("fruit.toy", "def apple", "WARN1 HINT1"));
    assertSays(report, "WARN1 is not allowed");
    assertOmits(report, "HINT1", "basket.toy");
  }),
);

it(
  "feedback.scope workspace finds errors in any file, but not an excluded one",
  withToy({ config: { feedback: { atEnd: "off", scope: "workspace" }, exclude: ["drafts/**"] }, files: { ...LEGACY, "far.toy": "use pear\n", "drafts/x.toy": "use pear\n" } }, async ({ pi }) => {
    const report = reportOf(await pi.edit("fruit.toy", "def pear", "def plum"));
    assertSays(report, "far.toy");
    assertOmits(report, "drafts", ...OLD_ERRORS);
  }),
);
