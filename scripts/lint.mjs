// Runs the static checks, quickest first.
import { installDependencies } from "./dependencies.mjs";
import { run } from "./shell.mjs";

const node = installDependencies();
run("cargo", ["fmt", "--check"]);
run(node, ["node_modules/oxlint/bin/oxlint", "--deny-warnings"]);
// By its path, since two packages claim node_modules/.bin/tsc.
run(node, ["node_modules/typescript/bin/tsc"]);
run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
