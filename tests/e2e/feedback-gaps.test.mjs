// Feedback when the server is slow, silent, missing or dead: the edit succeeds, and the gap is said.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAnswer, assertOmits, assertSays, count, readIn, reportOf } from "../support/expect.mjs";
import { APPLE, sharingToy, withToy } from "../support/toy.mjs";
import { until } from "../support/wait.mjs";

const IMPATIENT = { feedback: { waitMs: 300, atEnd: "off" } };
/** Long enough that a wait for it would be taken for a hang. */
const PATIENT = { initializeTimeoutMs: 600_000, requestTimeoutMs: 600_000, readyTimeoutMs: 600_000 };
const NOOP = ["bash", { command: "true" }];

function assertUnchecked(result) {
  assertSays(reportOf(result), /not checked/i);
  assertOmits(result.text, /no (new )?errors/i);
}

const STUCK = {
  "a hung handshake": { on: { initialize: { hang: true } } },
  "a hung check": { on: { "textDocument/diagnostic": { hang: true } } },
  "an endless index": { indexUntil: "never" },
  "a silent server": { diagnostics: "silent" },
};
for (const [what, script] of Object.entries(STUCK)) {
  it(
    `${what} does not hold an edit, which is called not checked`,
    withToy({ script, spec: PATIENT, config: IMPATIENT }, async ({ pi }) => {
      assertUnchecked(await pi.edit("fruit.toy", "def pear", "BAD1"));
      assertSays(pi.read("fruit.toy"), "BAD1");
    }),
  );
}

describe("a late verdict", () => {
  const test = sharingToy({ spec: PATIENT, config: IMPATIENT, files: { "late.toy": "BADold\nword\n" } });

  async function editWhileHeld({ pi, server }) {
    assertAnswer(await pi.lsp("definition", APPLE));
    server.react({ "textDocument/diagnostic": { gate: "verdict" } });
    assertUnchecked(await pi.edit("late.toy", "word", "BADlate"));
  }

  test("arrives with a later result, once", async ({ pi, server }) => {
    await editWhileHeld({ pi, server });
    server.open("verdict");
    const late = await until("the verdict arrives", async () => readIn(await pi.run([NOOP])).match(/^.*BADlate is not allowed.*$/s)?.[0]);
    assertOmits(late, "BADold");
    assertOmits(readIn(await pi.run([NOOP], [NOOP])), "BADlate");
  });

  test("is dropped when it is no longer true", async ({ pi, server }) => {
    await editWhileHeld({ pi, server });
    pi.write({ "late.toy": "BADold\nmended\n" });
    server.open("verdict");
    assertOmits(readIn(await pi.run([NOOP], [["lsp_diagnostics", { path: "late.toy" }]], [NOOP])), "BADlate");
  });
});

const ABSENT = {
  missing: [{ spec: { cmd: ["toy-ls-absent"], installCommand: "fetch-toys --all" } }, /fetch-toys --all|not installed/],
  crashed: [{ script: { on: { initialize: { crash: "out of marbles" } } } }, /crash|exit/],
};
for (const [what, [setup, cause]] of Object.entries(ABSENT)) {
  it(
    `the first edit that a ${what} server leaves unchecked says so, and the next does not`,
    withToy(setup, async ({ pi }) => {
      const first = await pi.edit("fruit.toy", "def pear", "def plum");
      assertUnchecked(first);
      assertSays(first.text, "toy", cause);
      assert.equal(reportOf(await pi.edit("basket.toy", "pear", "plum")), "");
    }),
  );
}

it(
  "a shell change that a cold server never saw before is not blamed for old errors",
  withToy({ files: { "old.toy": "BADold\n" }, config: { feedback: { atEnd: "autofix" } } }, async ({ pi }) => {
    const run = await pi.run([["bash", { command: "echo harmless >> old.toy" }]]);
    if (count(readIn(run), "BADold") > 0) assertSays(readIn(run), "may predate this change");
    assert.equal(run.turns, 2, "an error with no baseline never triggers autofix");
  }),
);
