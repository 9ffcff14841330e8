// Runs a script once all that it needs is there, also in a fresh clone: node scripts/run.mjs SCRIPT [ARGUMENT...]
import { installDependencies } from "./dependencies.mjs";
import { run } from "./shell.mjs";

const node = installDependencies();
run(node, ["scripts/build.mjs"]);
run(node, process.argv.slice(2));
