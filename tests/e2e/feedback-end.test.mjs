// What happens to the errors that a run brought and left.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAnswer, assertOmits, assertSays, count, readIn } from "../support/expect.mjs";
import { editCall } from "../support/pi.mjs";
import { APPLE, sharingToy, withToy } from "../support/toy.mjs";
import { until } from "../support/wait.mjs";

const BREAK = [editCall("fruit.toy", "def pear", "BADleft")];
const MEND = [editCall("fruit.toy", "BADleft", "def pear")];
const LEFT = "BADleft is not allowed";
/** A message with no calls, with which the model means to stop. */
const STOP = [];

describe("advisory", () => {
  const test = sharingToy({ config: { feedback: { afterEdit: false } }, files: { "old.toy": "BADold\n" } });

  test("shows them to the user, and to the model with the next prompt, once", async ({ pi }) => {
    const from = pi.mark();
    const run = await pi.run(BREAK);
    assert.equal(run.turns, 2);
    assertOmits(readIn(run), LEFT);
    await until("the user is told", () => pi.shown(from).includes("BADleft"));
    const { heard } = await pi.run();
    assert.equal(count(heard, LEFT), 1, heard);
    assertOmits(heard, "BADold");
    assert.equal((await pi.run()).heard, "");
  });

  test("says nothing of an error that the run mended", async ({ pi }) => {
    const from = pi.mark();
    await pi.run(BREAK, MEND);
    assertOmits((await pi.run()).heard + pi.shown(from), "BADleft");
  });

  test("does not tell the model of one that the user has mended since", async ({ pi }) => {
    const from = pi.mark();
    await pi.run(BREAK);
    await until("the user is told", () => pi.shown(from).includes("BADleft"));
    pi.write({ "fruit.toy": "def apple\n" });
    assertOmits((await pi.run()).heard, "BADleft");
  });
});

it(
  "advisory does not hold up the run's end",
  withToy({ spec: { requestTimeoutMs: 600_000 }, config: { feedback: { afterEdit: false, waitMs: 600_000 } } }, async ({ pi, server }) => {
    assertAnswer(await pi.diagnostics({ path: "." }));
    const hangOnceBroken = ["bash", { command: "until test -e held; do sleep 0.05; done; echo BADleft >> fruit.toy" }];
    const pending = pi.run([hangOnceBroken]);
    await until("the command runs", () => pi.processes().some(({ command }) => command.includes("test -e held")));
    server.react({ "textDocument/diagnostic": { gate: "verdict" } });
    pi.write({ held: "" });
    assert.equal((await pending).turns, 2);
    server.open("verdict");
    await until("the user is told", () => pi.shown().includes("BADleft"));
  }),
);

describe("autofix", () => {
  const test = sharingToy({ config: { feedback: { atEnd: "autofix", autofixBudget: 2 } }, files: { "old.toy": "BADold\nword\n" } });
  const breakNew = (name) => [["write", { path: `${name}.toy`, content: `BAD${name}\n` }]];

  test("continues the run, and lets it end once they are mended", async ({ pi }) => {
    const { heard, turns } = await pi.run(BREAK, STOP, MEND);
    assert.equal(count(heard, LEFT), 1, heard);
    assert.equal(turns, 4);
    assertSays(pi.read("fruit.toy"), "def pear");
  });

  test("never sends the same report twice", async ({ pi }) => {
    assert.equal((await pi.run(BREAK)).turns, 3);
    const next = await pi.run([["bash", { command: "true" }]]);
    assert.deepEqual([next.turns, next.heard], [2, ""]);
  });

  test("stops at its budget, which each prompt renews", async ({ pi }) => {
    assert.equal((await pi.run(breakNew("a"), STOP, breakNew("b"), STOP, breakNew("c"), STOP, breakNew("d"))).turns, 6);
    assert.equal(pi.exists("d.toy"), false);
    assert.equal((await pi.run(breakNew("e"))).turns, 3);
  });

  test("is not triggered by old errors", async ({ pi }) => {
    assert.equal((await pi.run([editCall("old.toy", "word", "other")])).turns, 2);
  });
});

it(
  "a check that timed out at the end changes nothing that is known",
  withToy({ spec: { requestTimeoutMs: 1500 }, config: { feedback: { atEnd: "autofix", waitMs: 1500 } } }, async ({ pi, server }) => {
    assertAnswer(await pi.lsp("definition", APPLE));
    assertSays((await pi.run(BREAK)).heard, LEFT);
    server.react({ "textDocument/diagnostic": { hang: true } });
    assertOmits(readIn(await pi.run([editCall("fruit.toy", "def apple\n", "def apple one\n")])), /no (new )?errors/i);
    server.react({});
    const run = await pi.run([editCall("fruit.toy", "one", "two")]);
    assertOmits(readIn(run), LEFT);
    assert.equal(run.turns, 2);
  }),
);

it(
  "off does nothing",
  withToy({ config: { feedback: { afterEdit: false, atEnd: "off" } } }, async ({ pi }) => {
    const run = await pi.run(BREAK);
    const next = await pi.run([["lsp", { operation: "definition", ...APPLE }]]);
    assertOmits(readIn(run) + readIn(next) + pi.shown(), "BADleft");
    assert.equal(run.turns, 2);
  }),
);
