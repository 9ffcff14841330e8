// What the scripts share. Like every script that sets up a fresh clone, it must run on Node 20.0.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** A path in the checkout. */
export const inRoot = (...parts) => path.join(ROOT, ...parts);

export const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));

const HOW_TO_GET = {
  cargo: "Building the addon needs Rust: https://rustup.rs",
  "cargo-zigbuild": "It links a Linux addon that runs on older systems: pip install -r .ci/zig-requirements.txt",
};

/** Ends this script with one line, where a stack trace would bury the cause. */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a program in the checkout, and ends this script if it fails. */
export function run(program, args, options = {}) {
  const { status, error, stdout } = spawnSync(program, args, { cwd: ROOT, stdio: "inherit", encoding: "utf8", maxBuffer: Infinity, ...options });
  if (error?.code === "ENOENT") fail(`${program} was not found. ${HOW_TO_GET[program] ?? ""}`);
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
  return stdout;
}

/** For `run`: returns what the program printed. */
export const CAPTURE = { stdio: ["ignore", "pipe", "inherit"] };

/** On Windows `npm` is a batch file, which only a shell starts. */
export function npm(args, options) {
  if (process.platform !== "win32") return run("npm", args, options);
  return run(`npm ${args.map((word) => `"${word}"`).join(" ")}`, [], { ...options, shell: true });
}
