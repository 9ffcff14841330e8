// Builds the addon into the package's root: node scripts/build.mjs [PROFILE]
// With the development dependencies installed, it also writes index.d.ts. A git install has none.
import fs from "node:fs";
import { compileAddon } from "./cargo.mjs";
import { inRoot, ROOT } from "./shell.mjs";

const profile = process.argv[2] ?? "release";
const typeDefDir = inRoot("target", "napi-types");
fs.mkdirSync(typeDefDir, { recursive: true });

compileAddon(["cargo", "build", "--profile", profile], inRoot("pi-lspconfig.node"), { NAPI_TYPE_DEF_TMP_FOLDER: typeDefDir });

if (fs.existsSync(inRoot("node_modules/@napi-rs/cli")) && fs.readdirSync(typeDefDir).length > 0) {
  const { generateTypeDef } = await import("@napi-rs/cli");
  const dtsHeader = "// Generated from src/addon by `npm run build`.\n\n";
  const { dts } = await generateTypeDef({ typeDefDir, dtsHeader, cwd: ROOT });
  fs.writeFileSync(inRoot("index.d.ts"), dts);
}
