// Runs the static checks, quickest first.
import { run } from "./shell.mjs";

run("cargo", ["fmt", "--check"]);
run(process.execPath, ["node_modules/oxlint/bin/oxlint", "--deny-warnings"]);
// By its path, since two packages claim node_modules/.bin/tsc.
run(process.execPath, ["node_modules/typescript/bin/tsc"]);
run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
