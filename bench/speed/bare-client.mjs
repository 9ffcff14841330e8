// The limit: a client that only sends what the product sent, and reads the replies.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { encode, onMessages, signalOf } from "./framing.mjs";

export class BareClient {
  #server;
  #signals = new Map();

  /** `transcript` is all that the tap wrote, from which it answers the server's own questions. */
  constructor([command, ...args], options, transcript) {
    const answers = new Map(transcript.filter(({ question }) => question).map(({ question, result }) => [question, result]));
    this.#server = spawn(command, args, { ...options, stdio: ["pipe", "pipe", "ignore"] });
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
      if (sent) this.#send(sent);
      else if (signal) await this.#signal(signal).promise;
    }
  }

  async stop() {
    this.#server.kill("SIGKILL");
    await once(this.#server, "exit");
  }

  #send(message) {
    this.#server.stdin.write(encode(message));
  }

  #signal(name) {
    if (!this.#signals.has(name)) this.#signals.set(name, Promise.withResolvers());
    return this.#signals.get(name);
  }
}
