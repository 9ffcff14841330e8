// Acts out a scripted reaction: the faults, and the messages that a server sends of its own accord.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { ask, send } from "./wire.mjs";

/** @import { Control } from "./control.mjs" */
/** @import { Reaction } from "./index.js" */

const MIB = 1 << 20;
const OVERSIZE_MIB = 1024;

/**
 * Resolves with the body of the reply, or undefined for none.
 * @param {Reaction} scripted
 * @param {object} normal The body of the reply that the server would give unscripted.
 * @param {{ control: Control, root: string }} server
 * @returns {Promise<object | undefined>}
 */
export async function act(scripted, normal, { control, root }) {
  /** @type {Reaction} */
  const reaction = JSON.parse(JSON.stringify(scripted).replaceAll("{root}", () => pathToFileURL(root).href));
  if (reaction.gate) await control.opened(reaction.gate);
  for (const [file, text] of Object.entries(reaction.write ?? {})) fs.writeFileSync(path.resolve(root, file), text);
  for (const call of reaction.notify ?? []) send(call);
  for (const { method, params } of reaction.ask ?? []) await ask(method, params);
  if (reaction.garbage) process.stdout.write(reaction.garbage);
  if (reaction.flood) flood(reaction.flood);
  if (reaction.oversize) await oversize();
  if (reaction.crash !== undefined) {
    fs.writeSync(process.stderr.fd, `${reaction.crash}\n`);
    process.exit(3);
  }
  if (reaction.hang) return undefined;
  if (reaction.error) return { error: reaction.error };
  return "result" in reaction ? { result: reaction.result } : normal;
}

/** @param {number} count */
function flood(count) {
  for (let index = 0; index < count; index++) {
    const message = `chatter ${index} `.padEnd(200, ".");
    send({ method: "window/logMessage", params: { type: 4, message } });
    process.stderr.write(`${message}\n`);
  }
}

async function oversize() {
  process.stdout.write(`Content-Length: ${OVERSIZE_MIB * MIB}\r\n\r\n`);
  const blanks = Buffer.alloc(MIB, " ");
  for (let sent = 0; sent < OVERSIZE_MIB; sent++) {
    if (!process.stdout.write(blanks)) await once(process.stdout, "drain");
  }
}
