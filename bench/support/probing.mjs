// The driver's side of the two probes.
import path from "node:path";

export const PROBE = path.join(import.meta.dirname, "probe.ts");
export const MEMORY_PROBE = path.join(import.meta.dirname, "memory-probe.ts");

async function ask(pi, name) {
  return JSON.parse(new RegExp(`^${name} (.*)`, "m").exec(await pi.command(`/${name}`))[1]);
}

/**
 * Makes one call, and takes it out of the conversation again. Its result gains `ms`, and the longest turn of pi's event
 * loop meanwhile: `wallMs` by the clock, and `stallMs` less the wait for events, for a core or for V8's garbage collector.
 */
export async function timedCall(pi, call) {
  const result = await pi.call(...call);
  return { ...result, ...(await ask(pi, "probe-span")) };
}

/** After a collection: `heapMb` of live JavaScript objects, and `nativeMb` resident outside that heap. */
export const memoryOf = (pi) => ask(pi, "probe-memory");
