// The limit: a client that only sends what the product sent, and reads the replies.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { encode, onMessages, signalOf } from "./framing.mjs";

/** Ends a replay that waits for what never comes. */
const LIFE_MS = 300_000;

export class BareClient {
  #server;
  #exited;
  #signals = new Map();

  /** `transcript` is all that the tap wrote, from which it answers the server's own questions. */
  constructor([command, ...args], options, transcript) {
    const answers = new Map(transcript.filter(({ question }) => question).map(({ question, result }) => [question, result]));
    this.#server = spawn(command, args, { ...options, stdio: ["pipe", "pipe", "ignore"], timeout: LIFE_MS });
    this.#exited = once(this.#server, "exit");
    onMessages(this.#server.stdout, (bytes) => {
      const message = JSON.parse(bytes);
      const signal = signalOf(message);
      if (signal) this.#signal(signal).resolve();
      else if (message.id !== undefined) this.#send({ jsonrpc: "2.0", id: message.id, result: answers.get(JSON.stringify([message.method, message.params])) ?? null });
    });
  }

  /** Sends each message as soon as it has all that the product had before sending it. */
  async replay(entries) {
    for (const { sent, signal } of entries) {
      // A server ends when the client that `initialize` names does.
      if (sent?.method === "initialize") this.#send({ ...sent, params: { ...sent.params, processId: process.pid } });
      else if (sent) this.#send(sent);
      else if (signal) await Promise.race([this.#signal(signal).promise, this.#exited.then(() => assert.fail(`the server ended before its ${signal}`))]);
    }
  }

  async stop() {
    this.#server.stdout.destroy(); // Or a question that is still in the pipe would be answered.
    this.#server.stdin.destroy();
    this.#server.kill("SIGKILL");
    await this.#exited;
  }

  #send(message) {
    this.#server.stdin.write(encode(message));
  }

  #signal(name) {
    if (!this.#signals.has(name)) this.#signals.set(name, Promise.withResolvers());
    return this.#signals.get(name);
  }
}
