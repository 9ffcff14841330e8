// Stands between the product and a server, and writes down what passes: `node tap.mjs TRANSCRIPT COMMAND...`.
import { spawn } from "node:child_process";
import fs from "node:fs";
import { onMessages, signalOf } from "./framing.mjs";

const [transcript, command, ...args] = process.argv.slice(2);
const output = fs.openSync(transcript, "a");
const note = (entry) => fs.writeSync(output, `${JSON.stringify(entry)}\n`);
const server = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
const asked = new Map();

onMessages(process.stdin, (bytes) => {
  const message = JSON.parse(bytes);
  note(message.method ? { sent: message } : { question: asked.get(message.id), result: message.result });
});
onMessages(server.stdout, (bytes) => {
  const message = JSON.parse(bytes);
  const signal = signalOf(message);
  if (signal) note({ signal });
  else if (message.id !== undefined) asked.set(message.id, JSON.stringify([message.method, message.params]));
});
process.stdin.pipe(server.stdin);
server.stdout.pipe(process.stdout);
server.on("exit", (code) => process.exit(code));
