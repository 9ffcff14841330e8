// The project of the soak, and the truth about it. Each of a batch's calls keeps to a lane: two files
// and one line of a file that all share. So every answer has one right value, however the calls interleave.
import assert from "node:assert/strict";
import { editCall } from "../../tests/support/pi.mjs";

export const SHARED = "shared.toy";

/**
 * @typedef {{ id: number, name: string, mark: string, uses: number, isBad: boolean }} Lane
 *
 * @typedef {object} Move
 * @property {[string, object]} call
 * @property {Lane} [after] The lane, if the call takes effect.
 * @property {(details: object) => void} [check] Asserts that a whole answer is the right one.
 */

/** @returns {Lane} */
export const newLane = (id) => ({ id, name: `name${id}_0`, mark: `mark${id}_0`, uses: 1, isBad: false });

const declaring = ({ id }) => `lane${id}/declares.toy`;
export const using = ({ id }) => `lane${id}/uses.toy`;

/** With a byte order mark, CRLF and wide characters, which every write must keep. */
export const ownFiles = (lane) => ({
  [declaring(lane)]: `\uFEFFdef ${lane.name}\r\n`,
  [using(lane)]: `${lane.isBad ? "BAD" : "good"}${lane.id}\n${`😀é ${lane.name}\n`.repeat(lane.uses)}`,
});

export const sharedLine = ({ name, mark }) => `${name} ${mark};`;

const next = (word) => word.replace(/\d+$/, (number) => Number(number) + 1);
const placesIn = (rows = []) => rows.map(({ path, line, character }) => `${path}:${line}:${character}`).sort();
const expectPlaces = (key, places) => (details) => assert.deepEqual(placesIn(details[key]), places.sort());

/** A change to a lane's own files. */
export const varied = (lane, random) => ({ ...lane, uses: 1 + random.below(9), isBad: random.chance(0.3) });

/** @type {((lane: Lane, random: import("../support/random.mjs").Random) => Move)[]} */
export const MOVES = [
  (lane) => ({
    call: ["lsp", { operation: "references", path: declaring(lane), symbol: lane.name }],
    check: expectPlaces("locations", [`${declaring(lane)}:1:5`, `${SHARED}:${lane.id + 1}:1`, ...Array.from({ length: lane.uses }, (_, index) => `${using(lane)}:${index + 2}:4`)]),
  }),
  (lane) => ({
    call: ["lsp", { operation: "definition", path: using(lane), line: lane.uses + 1, character: 4 }],
    check: expectPlaces("locations", [`${declaring(lane)}:1:5`]),
  }),
  (lane) => ({
    call: ["lsp", { operation: "definition", symbol: lane.name }],
    check: expectPlaces("locations", [`${declaring(lane)}:1:5`]),
  }),
  (lane) => ({
    call: ["lsp_diagnostics", { path: `lane${lane.id}` }],
    check: expectPlaces("diagnostics", lane.isBad ? [`${using(lane)}:1:1`] : []),
  }),
  (lane) => ({
    call: ["lsp", { operation: "rename", path: declaring(lane), symbol: lane.name, newName: next(lane.name), apply: true }],
    after: { ...lane, name: next(lane.name) },
  }),
  (lane) => ({ call: editCall(SHARED, `${lane.mark};`, `${next(lane.mark)};`), after: { ...lane, mark: next(lane.mark) } }),
  (lane, random) => {
    const after = varied(lane, random);
    return { call: ["write", { path: using(lane), content: ownFiles(after)[using(lane)] }], after };
  },
  (lane) => ({ call: ["bash", { command: `echo '😀é ${lane.name}' >> ${using(lane)}` }], after: { ...lane, uses: lane.uses + 1 } }),
  (lane) => ({ call: ["read", { path: using(lane) }] }),
];
