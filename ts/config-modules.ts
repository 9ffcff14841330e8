// Evaluates config modules and calls their functions. Merging and validation are the addon's.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { createJiti } from "jiti";
import type { Host } from "../index.d.ts";

type ConfigFunction = (...args: unknown[]) => unknown;

export function configModules(): Pick<Host, "evaluate" | "call"> {
  const functions: ConfigFunction[] = [];
  const nameFunctions = (_key: string, value: unknown): unknown =>
    typeof value === "function" ? { $function: String(functions.push(value as ConfigFunction) - 1) } : value;
  return {
    async evaluate(file) {
      // Loaded only now, since most people have no config file.
      const jiti = (createRequire(import.meta.url)("jiti") as { createJiti: typeof createJiti }).createJiti(import.meta.url, {
        virtualModules: { "pi-lspconfig": { defineConfig: (config: unknown) => config } },
        moduleCache: false,
        tryNative: false,
      });
      // Left to itself, jiti hands an ES module to Node, which would cache it for good and not know "pi-lspconfig".
      const module = await jiti.evalModule(await readFile(file, "utf8"), { filename: file, async: true, forceTranspile: true });
      return JSON.stringify((await ((module as { default?: unknown } | undefined)?.default ?? module)) ?? null, nameFunctions);
    },
    async call(name, args) {
      return JSON.stringify((await functions[Number(name)]?.(...(JSON.parse(args) as unknown[]))) ?? null);
    },
  };
}
