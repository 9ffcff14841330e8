// Plays seeded batches of mixed calls against the fake server, with faults, and checks every answer and every byte.
import assert from "node:assert/strict";
import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { withPi } from "../../tests/support/pi.mjs";
import { REPO } from "../../tests/support/scratch.mjs";
import { toySetup } from "../../tests/support/toy.mjs";
import { MEMORY_PROBE } from "../support/probing.mjs";
import { Random } from "../support/random.mjs";
import { FAULTS } from "./faults.mjs";
import { MOVES, SHARED, newLane, ownFiles, sharedLine, using, varied } from "./lanes.mjs";

const AT_A_TIME = 16;
const HANG_MS = 120_000;
const BATCHES_A_CONVERSATION = 25;

/**
 * Throws on a hang, a panic, a lost byte or an orphan. Wrong answers are listed, and the run goes on.
 * @param {object} options
 * @param {number} options.calls
 * @param {number} options.seed
 * @param {number} options.faultEvery A fault comes after this many quiet batches; the kinds take turns.
 * @param {(pi: object) => Promise<void>} [options.onRest] Runs at the start of each later conversation.
 * @returns {Promise<Record<"outcomes" | "reasons" | "faults", Record<string, number>> & { wrong: string[] }>}
 */
export async function soak({ calls, seed, faultEvery, onRest }) {
  const random = new Random(seed);
  const lanes = Array.from({ length: AT_A_TIME }, (_, id) => newLane(id));
  const { server, options } = toySetup({
    files: Object.assign({ [SHARED]: sharedText(lanes), "noise/a.log": "" }, ...lanes.map(ownFiles)),
    config: { defaults: { requestTimeoutMs: 1000 }, feedback: { waitMs: 1000 } },
    extensions: [MEMORY_PROBE, REPO],
  });
  const totals = { outcomes: {}, reasons: {}, faults: {}, wrong: [] };

  await withPi(options, async (pi) => {
    pi.rpc.patienceMs = HANG_MS;
    const editOutside = () => {
      for (const lane of lanes.filter(() => random.chance(0.5))) {
        lanes[lane.id] = varied(lane, random);
        pi.write(ownFiles(lanes[lane.id]));
      }
    };
    let [batches, rested, latest] = [0, 0, "no fault"];
    const play = async ({ isAborted = false, moves = lanes.map((lane) => random.pick(MOVES)(lane, random)) } = {}) => {
      const where = `batch ${++batches}, since ${latest}`;
      const results = await pi.batch(...moves.map(({ call }) => call));
      settle({ pi, lanes, moves, results, isAborted, where });
      for (const result of results) {
        increment(totals.outcomes, outcomeOf(result));
        if (result.isError || outcomeOf(result) === "incomplete") increment(totals.reasons, gist(result));
      }
      totals.wrong.push(...wrongAnswers(lanes, moves, results).map((text) => `${where}: ${text}`));
      return results;
    };

    const isDone = () => batches * AT_A_TIME >= calls;
    for (let turn = 0; !isDone(); turn++) {
      for (let quiet = 0; quiet < faultEvery; quiet++) await play();
      const [name, fault] = Object.entries(FAULTS)[turn % Object.keys(FAULTS).length];
      increment(totals.faults, (latest = name));
      await fault({ pi, server, random, editOutside }, play);
      if (batches - rested < BATCHES_A_CONVERSATION) continue;
      rested = batches;
      await pi.newSession();
      await onRest?.(pi);
    }

    // Refusing everything would be no wrong answer, so it must also be shown to work still.
    const last = await play({ moves: lanes.map(MOVES[0]) });
    assert.deepEqual(last.filter((result) => outcomeOf(result) !== "success").map(({ text }) => text), [], "it did not recover");
  });
  return totals;
}

const sharedText = (lanes) => lanes.map((lane) => `${sharedLine(lane)}\n`).join("");

const increment = (counts, key) => (counts[key] = (counts[key] ?? 0) + 1);

/** Why a call gave no whole answer, less what differs from lane to lane. */
const gist = ({ text, details }) => (details?.notes?.[0] ?? text.split("\n")[0]).replace(/\d+/g, "N").slice(0, 140);

function outcomeOf({ tool, details, isError }) {
  if (!tool.startsWith("lsp")) return isError ? "pi's tools, aborted" : "pi's tools";
  if (!details?.status) return "aborted";
  return isError || details.complete ? details.status : "incomplete";
}

/** Moves each lane on by what its call said. A call that was cut short may have taken effect, but only whole. */
function settle({ pi, lanes, moves, results, isAborted, where }) {
  const shared = pi.read(SHARED).split("\n");
  for (const [id, { call, after = lanes[id] }] of moves.entries()) {
    const result = results[id];
    assert.ok(isAborted || result.tool.startsWith("lsp") || !result.isError, `${where}: ${result?.text}`);
    const hasWorked = result && !result.isError && (result.details?.status ?? "success") === "success";
    const allowed = hasWorked ? [after] : isAborted ? [lanes[id], after] : [lanes[id]];
    const names = fs.readdirSync(pi.path(`lane${id}`)).map((name) => `lane${id}/${name}`);
    const found = { ...Object.fromEntries(names.map((file) => [file, pi.read(file)])), shared: shared[id] };
    const lane = allowed.find((state) => isDeepStrictEqual(found, { ...ownFiles(state), shared: sharedLine(state) }));
    assert.ok(lane, `${where}: ${JSON.stringify(call)} said ${JSON.stringify(result?.text.slice(0, 400))} and left ${JSON.stringify(found)}`);
    lanes[id] = lane;
  }
  assert.equal(shared.join("\n"), sharedText(lanes), where);
}

function wrongAnswers(lanes, moves, results) {
  const answers = results.flatMap(({ details, isError, text }, id) => {
    if (isError || !details?.complete) return [];
    try {
      moves[id].check?.(details);
      return [];
    } catch {
      return [`${JSON.stringify(moves[id].call)} said ${JSON.stringify(text.slice(0, 400))}, of ${JSON.stringify(lanes[id])}`];
    }
  });
  const reported = results.flatMap(({ text }) => [...text.matchAll(/^(\S+):\d+:\d+ error: .*/gm)]);
  const stale = reported.filter(([, file]) => !lanes.some((lane) => lane.isBad && using(lane) === file));
  return [...answers, ...stale.map(([row]) => `a report has the stale row ${row}`)];
}
