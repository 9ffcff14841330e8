// Answers and edits that are large in themselves.
import { figure, repeat, stall, summary, versus } from "../support/figures.mjs";
import { generate } from "./projects.mjs";
import { race, record } from "./race.mjs";
import { hover, lsp } from "./steps.mjs";

/** The summary of `steps`, which all have one name, on a project where `users` files call `area`. */
async function timeBulk(shape, steps) {
  const project = generate("typescript", { size: shape.users + 1, ...shape });
  const timed = steps(project);
  const laps = await race(project, await record(project, [hover(project), ...timed]));
  return summary(laps.get(timed[0].name));
}

export async function places() {
  const references = (users) => timeBulk({ users, uses: 99 }, ({ core }) => repeat(5, lsp("references", { path: core, symbol: "area" }, new RegExp(`\\b${users / 10},?002\\b`))));
  const [small, large] = [await references(50), await references(500)];
  return [
    figure("added to a 50,000-place answer", large.addedMs, " ms", 100, versus(large)),
    figure("time for 10x the places", large.ms / small.ms, "x", 12),
    stall("50,000 places", large),
  ];
}

export async function rename() {
  const to = (core, symbol, newName) => lsp("rename", { path: core, symbol, newName, apply: true }, /no new errors/);
  const renames = (users) => timeBulk({ users }, ({ core }) => repeat(2, to(core, "area", "surface"), to(core, "surface", "area")));
  const [small, large] = [await renames(100), await renames(1000)];
  return [
    figure("added to a rename over 1,000 files, written and checked", large.addedMs, " ms", 300, versus(large)),
    figure("time for 10x the renamed files", large.ms / small.ms, "x", 12),
    stall("that rename", large),
  ];
}
