// Runs real pi on a copy of examples/project, and prints what its model reads. The model is a
// script, so no API key is needed; the answers come from the real TypeScript server.
import fs from "node:fs";
import path from "node:path";
import { styleText } from "node:util";
import { editCall, withPi } from "../tests/support/pi.mjs";
import { REPO, scratch } from "../tests/support/scratch.mjs";

const SIGNATURES = ["total(items: Item[])", "total(items: Item[], taxRate: number)"];

const STEPS = [
  ["Understand a function in one call", ["lsp", { operation: "context", path: "src/checkout.ts", symbol: "total" }]],
  ["List its uses; the unrelated `total` in stock.ts is not one", ["lsp", { operation: "references", path: "src/cart.ts", symbol: "total" }]],
  ["Make an edit that breaks callers in files that nobody opened", editCall("src/cart.ts", ...SIGNATURES)],
  ["Undo it", editCall("src/cart.ts", ...SIGNATURES.toReversed())],
  ["Preview a rename", ["lsp", { operation: "rename", path: "src/cart.ts", symbol: "total", newName: "subtotal" }]],
];

const cwd = scratch({}, "shop");
fs.cpSync(path.join(REPO, "examples/project"), cwd, { recursive: true });

await withPi({ cwd }, async (pi) => {
  for (const [title, [tool, args]] of STEPS) {
    const { text, isError, durationMs } = await pi.call(tool, args);
    console.log(styleText("bold", `# ${title}`));
    console.log(styleText("cyan", `> ${tool} ${JSON.stringify(args)}`), styleText("dim", `(${Math.round(durationMs)} ms)`));
    console.log(`${text}\n`);
    if (isError) process.exitCode = 1;
  }
});
