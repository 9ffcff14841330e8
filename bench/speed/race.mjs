// Runs the same steps through pi and through the bare client, turn about, so that both meet the same noise.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { environment } from "../../tests/support/launch.mjs";
import { using } from "../../tests/support/pi.mjs";
import { startWith } from "../../tests/support/real.mjs";
import { REPO, scratch } from "../../tests/support/scratch.mjs";
import { PROBE, timedCall } from "../support/probing.mjs";
import { BareClient } from "./bare-client.mjs";

/**
 * @typedef {object} Step
 * @property {string} name Steps of one name are repeats.
 * @property {[string, object]} call
 * @property {RegExp} says Proves that the answer is the real one.
 *
 * @typedef {{ ms: number, bareMs: number, stallMs: number, wallMs: number, requests: number }} Lap
 */

const TAP = path.join(import.meta.dirname, "tap.mjs");

export const startProbed = ({ server, cwd }, options) => startWith(server, { cwd, extensions: [PROBE, REPO], ...options });

/** Makes a step's call, and checks its answer. */
export async function take(pi, { name, call, says }) {
  const result = await timedCall(pi, call);
  assert.ok(!result.isError && result.details?.complete !== false && says.test(result.text), `${name} did not say ${says}:\n${result.text.slice(0, 1000)}`);
  return result;
}

/**
 * Takes the steps with a tap before the server, to learn the messages of each. They must leave the files as they were.
 * @param {import("./projects.mjs").Project} project
 * @param {Step[]} steps
 */
export async function record(project, steps) {
  const file = path.join(scratch({ transcript: "" }), "transcript");
  const config = { servers: { [project.server]: { cmd: [process.execPath, TAP, file, ...project.command] } } };
  const cuts = [0];
  await using(await startProbed(project, { config }), async (pi) => {
    for (const step of steps) {
      cuts.push(fs.statSync(file).size);
      await take(pi, step);
      cuts.push(fs.statSync(file).size);
    }
  });
  const bytes = fs.readFileSync(file);
  const entries = (index) => bytes.toString("utf8", cuts[index], cuts[index + 1]).split("\n").filter(Boolean).map((line) => JSON.parse(line));
  assert.ok(bytes.length > 0, `${project.server} was not started through the tap`);
  return steps.map((step, index) => ({ ...step, between: entries(2 * index), during: entries(2 * index + 1) }));
}

/**
 * Races recorded steps from a cold start. `alone` is a pi without the product, which makes the bare side's edits in a copy.
 * @returns {Promise<Map<string, Lap[]>>} By the steps' names.
 */
export async function race(project, steps, alone) {
  const laps = [];
  await using(await startProbed(project), async (pi) => {
    const transcript = steps.flatMap(({ between, during }) => [...between, ...during]);
    let bare;
    try {
      for (const step of steps) {
        const { ms, stallMs, wallMs } = await take(pi, step);
        await bare?.replay(step.between);
        const began = performance.now();
        bare ??= new BareClient(project.command, { cwd: project.cwd, env: environment(pi.home) }, transcript);
        await bare.replay(step.during);
        step.alsoBare?.();
        let bareMs = performance.now() - began;
        if (step.call[0] === "edit") bareMs += (await take(alone, { ...step, says: /replaced/ })).ms;
        laps.push({ name: step.name, ms, stallMs, wallMs, bareMs, requests: step.during.filter(({ sent }) => sent?.id !== undefined).length });
      }
    } finally {
      await bare?.stop();
    }
  });
  return Map.groupBy(laps, ({ name }) => name);
}
