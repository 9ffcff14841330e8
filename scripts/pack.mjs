// Packs into dist/ what is published: node scripts/pack.mjs [root | PLATFORM]...
// A platform is a folder of npm/. The default is the root package and this machine's platform.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { platformPackage } from "../ts/native.ts";
import { compileAddon } from "./cargo.mjs";
import { CAPTURE, fail, inRoot, npm, readJson } from "./shell.mjs";

const root = readJson(inRoot("package.json"));
const platforms = new Map(fs.readdirSync(inRoot("npm")).map((folder) => [folder, readJson(inRoot("npm", folder, "package.json"))]));

const wanted = process.argv.length > 2 ? process.argv.slice(2) : ["root", platformPackage().replace(`${root.name}-`, "")];
const unknown = wanted.find((name) => name !== "root" && !platforms.has(name));
if (unknown) fail(`${unknown} is not a package. These are: root, ${[...platforms.keys()].join(", ")}`);

const stages = fs.mkdtempSync(path.join(os.tmpdir(), "pi-lspconfig-pack-"));
process.on("exit", () => fs.rmSync(stages, { recursive: true }));
fs.mkdirSync(inRoot("dist"), { recursive: true });

for (const name of wanted) {
  const stage = path.join(stages, name);
  fs.cpSync(inRoot("LICENSE"), path.join(stage, "LICENSE"));
  const manifest = name === "root" ? stageRoot(stage) : stagePlatform(stage, platforms.get(name));
  fs.writeFileSync(path.join(stage, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  const tarball = npm(["pack", "--loglevel=warn", "--pack-destination", inRoot("dist")], { ...CAPTURE, cwd: stage });
  console.log(path.join("dist", tarball.trim()));
}

function stageRoot(stage) {
  for (const file of ["README.md", ...root.files]) fs.cpSync(inRoot(file), path.join(stage, file), { recursive: true });
  const { scripts: _scripts, devDependencies: _dev, allowScripts: _allowed, ...published } = root;
  // Not in the checkout's manifest, where a version that is not yet published would break `npm ci`.
  const optionalDependencies = Object.fromEntries([...platforms.values()].map(({ name }) => [name, root.version]));
  return { ...published, optionalDependencies };
}

function stagePlatform(stage, { cargo: { target, rustflags }, ...manifest }) {
  // Zig links against an old glibc, or musl, on any machine.
  const cargo = manifest.os.includes("linux") ? "cargo-zigbuild" : "cargo";
  const command = [cargo, "build", "--profile", "dist", "--target", target];
  compileAddon(command, path.join(stage, manifest.main), rustflags && { RUSTFLAGS: rustflags });
  fs.writeFileSync(path.join(stage, "README.md"), `# ${manifest.name}\n\n${manifest.description}. Install \`${root.name}\`, which depends on it.\n`);
  return { name: manifest.name, version: root.version, license: root.license, ...manifest };
}
