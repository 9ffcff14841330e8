// The short form of bench/soak.mjs: each kind of fault once.
import assert from "node:assert/strict";
import { it } from "node:test";
import { FAULTS } from "../../bench/soak/faults.mjs";
import { soak } from "../../bench/soak/run.mjs";

it("mixed calls under faults give no wrong answer, lose no byte and leave no process", { skip: process.platform === "win32" && "needs SIGSTOP" }, async () => {
  const { faults, wrong } = await soak({ calls: 256, seed: 1, faultEvery: 1 });
  assert.deepEqual(wrong, []);
  assert.deepEqual(Object.keys(faults), Object.keys(FAULTS));
});
