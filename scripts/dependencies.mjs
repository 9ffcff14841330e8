// Installs the development dependencies when they are missing or out of date.
import fs from "node:fs";
import { inRoot, npm, readJson, run } from "./shell.mjs";

/** Returns the path of a Node that is new enough for pi and the tests. */
export function installDependencies() {
  if (!isUpToDate()) {
    // `ci` starts by deleting node_modules, which may hold the Node that runs this.
    const command = fs.existsSync(inRoot("node_modules")) ? ["install", "--no-save"] : ["ci"];
    npm([...command, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
  }
  return newEnoughNode();
}

function isUpToDate() {
  const required = Object.entries(readJson(inRoot("package-lock.json")).packages).filter(([folder, entry]) => folder && !entry.optional);
  return required.every(([folder, { version }]) => {
    const manifest = inRoot(folder, "package.json");
    return fs.existsSync(manifest) && readJson(manifest).version === version;
  });
}

function newEnoughNode() {
  const folder = inRoot("node_modules/node");
  if (parseInt(process.versions.node) >= parseInt(readJson(`${folder}/package.json`).version)) return process.execPath;
  const node = inRoot("node_modules/node/bin", process.platform === "win32" ? "node.exe" : "node");
  // The package fetches its binary in an install script, which npm may have been told to skip.
  if (!fs.existsSync(node)) run(process.execPath, ["installArchSpecificPackage.js"], { cwd: folder });
  return node;
}
