// Compiles the addon.
import fs from "node:fs";
import { CAPTURE, run } from "./shell.mjs";

/** Runs a build command of cargo's, and puts the library that it made at `destination`. */
export function compileAddon([program, ...args], destination, env = {}) {
  const options = { ...CAPTURE, env: { ...process.env, ...env } };
  const messages = run(program, [...args, "--locked", "--message-format=json-render-diagnostics"], options).trim().split("\n");
  const artifact = messages.map((line) => JSON.parse(line)).findLast(({ target }) => target?.crate_types.includes("cdylib"));
  const library = artifact.filenames.find((file) => /\.(so|dylib|dll)$/.test(file));

  // Overwriting a loaded addon in place would crash a running pi.
  fs.copyFileSync(library, `${destination}.${process.pid}`);
  fs.renameSync(`${destination}.${process.pid}`, destination);
}
