// Runs a script once all that it needs is there, also in a fresh clone:
// node scripts/run.mjs [--no-build] SCRIPT [ARGUMENT...]
import fs from "node:fs";
import { inRoot, npm, readJson, run } from "./shell.mjs";

if (!dependenciesAreCurrent()) {
  // `ci` starts by deleting node_modules, which may hold the Node that runs this.
  const command = fs.existsSync(inRoot("node_modules")) ? ["install", "--no-save"] : ["ci"];
  npm([...command, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
}
const node = newEnoughNode();
const args = process.argv.slice(2);
if (args[0] === "--no-build") args.shift();
else run(node, ["scripts/build.mjs"]);
run(node, args);

function dependenciesAreCurrent() {
  const required = Object.entries(readJson(inRoot("package-lock.json")).packages).filter(([folder, entry]) => folder && !entry.optional);
  return required.every(([folder, { version }]) => {
    const manifest = inRoot(folder, "package.json");
    return fs.existsSync(manifest) && readJson(manifest).version === version;
  });
}

/** pi and the tests need a later Node than a fresh clone asks for. */
function newEnoughNode() {
  const folder = inRoot("node_modules/node");
  if (parseInt(process.versions.node) >= parseInt(readJson(`${folder}/package.json`).version)) return process.execPath;
  const program = inRoot("node_modules/node/bin", process.platform === "win32" ? "node.exe" : "node");
  // The package fetches its program in an install script, and none of those has run.
  if (!fs.existsSync(program)) run(process.execPath, ["installArchSpecificPackage.js"], { cwd: folder });
  return program;
}
