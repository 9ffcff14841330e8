// The test's side of the fake server. index.d.ts documents it.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Control } from "./control.mjs";

/** @import { FakeServer, Script } from "./index.js" */

const SERVER = fileURLToPath(new URL("server.mjs", import.meta.url));

/** @type {string[]} */
const folders = [];
process.on("exit", () => {
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
});

/**
 * @param {Script} [script]
 * @returns {FakeServer}
 */
export function fakeServer(script = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "pi-lsp-fake-"));
  folders.push(folder);
  const control = new Control(folder);
  control.setScript(script);
  const spec = { cmd: [process.execPath, SERVER, folder], filetypes: ["toy"], rootMarkers: ["toy.root"] };
  return {
    spec,
    config: { servers: { toy: spec }, languageIds: { ".toy": "toy" } },
    received: (method) => control.read("received").filter((message) => method === undefined || message.method === method),
    starts: () => control.read("starts"),
    react: (on) => control.setScript({ ...script, on }),
    open: (gate) => control.open(gate),
  };
}
