// Completing a command's arguments, which only pi's terminal does. So the shim gets a stand-in for pi.
import assert from "node:assert/strict";
import { it } from "node:test";
import { loadNative, surroundings } from "../../ts/native.ts";
import { registerCommands } from "../../ts/commands.ts";
import { scratch } from "../support/scratch.mjs";

it("each command completes its own arguments", async () => {
  const host = Object.fromEntries("evaluate call confirm savedTrust lock unlock notify progress footer toolsChanged".split(" ").map((name) => [name, async () => null]));
  const options = { ...surroundings(), cwd: scratch(), agentDir: scratch({}, "agent"), conversationId: "", hasUi: false, disabled: false };
  const session = await loadNative().startSession(options, host);
  const commands = new Map();
  registerCommands({ registerCommand: (name, command) => commands.set(name, command) }, { session, progress: new Map() });
  const complete = (name, typed) => commands.get(name).getArgumentCompletions(typed).map(({ value }) => value);

  assert.deepEqual(complete("lsp", "st"), ["start", "status", "stop"]);
  assert.deepEqual(complete("lsp", "feedback on scope w"), ["feedback on scope workspace"]);
  assert.deepEqual(complete("lsp-restart", "gopl"), ["gopls"]);
  assert.deepEqual(complete("lsp-status", ""), []);
  await session.shutdown("quit");
});
