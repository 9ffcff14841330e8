// Builds the addon into the package's root: node scripts/build.mjs [PROFILE]
// With the development dependencies installed, it also writes index.d.ts.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const root = path.resolve(import.meta.dirname, "..");
const profile = process.argv[2] ?? "release";
const typeDefDir = path.join(root, "target", "napi-types");
fs.mkdirSync(typeDefDir, { recursive: true });

const messages = execFileSync("cargo", ["build", "--locked", "--profile", profile, "--message-format=json-render-diagnostics"], {
  cwd: root,
  env: { ...process.env, NAPI_TYPE_DEF_TMP_FOLDER: typeDefDir },
  stdio: ["ignore", "pipe", "inherit"],
  encoding: "utf8",
  maxBuffer: Infinity,
});
const artifact = messages.trim().split("\n").map((line) => JSON.parse(line)).findLast(({ target }) => target?.kind.includes("cdylib"));
const library = artifact.filenames.find((file) => /\.(so|dylib|dll)$/.test(file));

// Overwriting a loaded addon in place would crash a running pi.
const addon = path.join(root, "pi-lspconfig.node");
fs.copyFileSync(library, `${addon}.${process.pid}`);
fs.renameSync(`${addon}.${process.pid}`, addon);

const napi = await import("@napi-rs/cli").catch(() => null);
if (napi && fs.readdirSync(typeDefDir).length > 0) {
  const dtsHeader = "// Generated from src/addon by `npm run build`.\n\n";
  const { dts } = await napi.generateTypeDef({ typeDefDir, dtsHeader, cwd: root });
  fs.writeFileSync(path.join(root, "index.d.ts"), dts);
}
