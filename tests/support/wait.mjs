import { setTimeout as sleep } from "node:timers/promises";

/**
 * Polls `probe` until it gives something truthy, and returns that. The limit is only there to end
 * a test that would hang, so it is far above what a loaded machine needs.
 */
export async function until(what, probe, limitMs = 30_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await sleep(25);
  }
}
