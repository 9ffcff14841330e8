// Runs every test, Rust and Node, or only the given Node test files: npm test [-- FILE...]
import os from "node:os";
import { run } from "./shell.mjs";

const files = process.argv.slice(2);
if (files.length === 0) run("cargo", ["test", "--locked", "--quiet"]);

// Each file runs a pi and its servers, and some tests assert on timeouts: never more files than cores.
const concurrency = Math.min(os.availableParallelism(), 4);
run(process.execPath, ["--test", `--test-concurrency=${concurrency}`, "--test-reporter=spec", ...(files.length > 0 ? files : ["tests/**/*.test.mjs"])]);
