// Finds and loads the addon.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type * as Addon from "../index.d.ts";

export type Native = typeof Addon;

const packageDir = dirname(dirname(fileURLToPath(import.meta.url)));

/** Kept on the addon, which outlives this module over a reload. */
const DECLARED_AT_LOAD = Symbol.for("pi-lspconfig.declaredAtLoad");

interface Manifest {
  version: string;
  /** The platform packages. Only the published package lists them. */
  optionalDependencies?: Record<string, string>;
}

/** Throws an error whose message tells the user what to do. */
export function loadNative(): Native {
  const manifest = JSON.parse(readFileSync(join(packageDir, "package.json"), "utf8")) as Manifest;
  const isPublished = manifest.optionalDependencies !== undefined;
  const source = isPublished ? platformPackage() : join(packageDir, "pi-lspconfig.node");
  if (isPublished && !manifest.optionalDependencies?.[source]) {
    throw new Error(`there is no prebuilt addon for this system (${source}). Install it from git, which builds one with Rust.`);
  }
  const remedy = isPublished
    ? "`pi remove npm:pi-lspconfig`, then `pi install npm:pi-lspconfig` with npm's optional dependencies allowed"
    : `\`npm run build\` in ${packageDir}`;

  let native: Native & { [DECLARED_AT_LOAD]?: string };
  try {
    native = createRequire(import.meta.url)(source) as Native;
  } catch (error) {
    const cause = String(error instanceof Error ? error.message : error).split("\n")[0];
    throw new Error(`its native addon could not be loaded (${cause}). Run ${remedy}.`, { cause: error });
  }
  // A process keeps the first addon that it loaded, even after an upgrade and /reload.
  if (native.version() !== manifest.version) {
    throw new Error(`it is version ${manifest.version}, but the loaded addon is ${native.version()}. Restart pi. If that does not help, run ${remedy}.`);
  }
  // From git, an upgrade can change what the addon takes and gives with no new version.
  const declared = readFileSync(join(packageDir, "index.d.ts"), "utf8");
  if ((native[DECLARED_AT_LOAD] ??= declared) !== declared) throw new Error("it has changed since its addon was loaded. Restart pi.");
  return native;
}

/** The name of the package under npm/ that fits this process. */
export function platformPackage(): string {
  const libc = process.platform !== "linux" ? "" : runsOnMusl() ? "-musl" : "-gnu";
  return `pi-lspconfig-${process.platform}-${process.arch}${libc}`;
}

/** A system can have both C libraries, so this asks which one is loaded. `process.report` would too, but slowly. */
function runsOnMusl(): boolean {
  try {
    return readFileSync("/proc/self/maps", "latin1").includes("/ld-musl-");
  } catch {
    return existsSync(`/lib/ld-musl-${process.arch === "arm64" ? "aarch64" : "x86_64"}.so.1`);
  }
}

/** What the addon cannot learn by itself. */
export function surroundings(): Pick<Addon.SessionOptions, "home" | "packageDir" | "node" | "env"> {
  const env = Object.fromEntries(Object.entries(process.env).filter((entry): entry is [string, string] => entry[1] !== undefined));
  const isNode = !process.versions["bun"] && /^node(js)?(\.exe)?$/i.test(process.execPath.split(/[\\/]/).at(-1) ?? "");
  return { home: homedir(), packageDir, env, ...(isNode && { node: process.execPath }) };
}
