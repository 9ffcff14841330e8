// Finds and loads the addon.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type * as Addon from "../index.d.ts";

export type Native = typeof Addon;

const packageDir = dirname(dirname(fileURLToPath(import.meta.url)));

/** Throws an error whose message tells the user what to do. */
export function loadNative(): Native {
  const require = createRequire(import.meta.url);
  const built = join(packageDir, "pi-lspconfig.node");
  let native: Native;
  try {
    native = require(existsSync(built) ? built : platformPackage()) as Native;
  } catch (error) {
    const cause = String(error instanceof Error ? error.message : error).split("\n")[0];
    throw new Error(
      `its native addon could not be loaded (${cause}). Install it again with \`pi install npm:pi-lspconfig\`, or in a checkout run \`npm run build\`.`,
      { cause: error },
    );
  }
  // A process keeps the first addon that it loaded, even after an upgrade and /reload.
  const { version } = JSON.parse(readFileSync(join(packageDir, "package.json"), "utf8")) as { version: string };
  if (native.version() !== version) {
    throw new Error(`it is version ${version}, but the loaded addon is ${native.version()}. Restart pi; if that does not help, install it again.`);
  }
  return native;
}

function platformPackage(): string {
  const libc = process.platform !== "linux" ? "" : existsSync("/etc/alpine-release") ? "-musl" : "-gnu";
  return `pi-lspconfig-${process.platform}-${process.arch}${libc}`;
}

/** What the addon cannot learn by itself. */
export function surroundings(): Pick<Addon.SessionOptions, "home" | "packageDir" | "node" | "env"> {
  const env = Object.fromEntries(Object.entries(process.env).filter((entry): entry is [string, string] => entry[1] !== undefined));
  const isNode = !process.versions["bun"] && /^node(js)?(\.exe)?$/i.test(process.execPath.split(/[\\/]/).at(-1) ?? "");
  return { home: homedir(), packageDir, env, ...(isNode && { node: process.execPath }) };
}
