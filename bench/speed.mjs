// How much does the product add? Real pi beside a bare LSP client, and beside pi alone. Linux only.
//
//   node bench/speed.mjs [SECTION]...
//
// The sections `go` and `rust` need go, gopls, cargo and rust-analyzer on PATH.
import { places, rename } from "./speed/bulk.mjs";
import { inLanguage, sizes } from "./speed/calls.mjs";
import { checkout, commands, large, startup } from "./speed/footprint.mjs";
import { printMachine, printTable } from "./support/table.mjs";

const SECTIONS = { startup, sizes, python: inLanguage("python"), go: inLanguage("go"), rust: inLanguage("rust"), commands, places, rename, large, checkout };

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
const unknown = names.find((name) => !(name in SECTIONS));
if (unknown) throw new Error(`a section is one of ${Object.keys(SECTIONS).join(", ")}, not ${unknown}`);

printMachine();
const figures = [];
for (const name of names) {
  const began = performance.now();
  try {
    figures.push(...(await SECTIONS[name](printTable)));
    console.error(`${name} took ${Math.round((performance.now() - began) / 1000)} s`);
  } catch (error) {
    // A missing server should not cost the other sections' figures.
    console.error(`${name} failed: ${error.stack}`);
    process.exitCode = 1;
  }
}
printTable("Figures", figures);
