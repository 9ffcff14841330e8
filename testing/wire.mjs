// JSON-RPC with LSP's framing, over this process's standard streams.

/** @import { Received } from "./index.js" */
/** @typedef {Omit<Received, "pid">} Message */

/** @type {Map<number, { method: string, resolve: (result: any) => void }>} */
const pending = new Map();
let lastId = 0;

/** @param {object} message */
export function send(message) {
  const body = JSON.stringify({ jsonrpc: "2.0", ...message });
  process.stdout.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

/**
 * Sends a request to the client, and resolves with its result.
 * @param {string} method
 * @param {unknown} params
 * @returns {Promise<any>}
 */
export function ask(method, params) {
  const id = ++lastId;
  send({ id, method, params });
  return new Promise((resolve) => pending.set(id, { method, resolve }));
}

/**
 * Reads messages until the input ends.
 * @param {(message: Message) => void} record Gets every message; a reply comes with its request's method.
 * @param {(message: Message) => void} handle Gets requests and notifications.
 */
export async function listen(record, handle) {
  for await (const message of messages()) {
    const request = message.method === undefined ? pending.get(message.id) : undefined;
    record({ method: request?.method, ...message });
    if (request) request.resolve(message.result);
    else handle(message);
  }
}

/** @returns {AsyncGenerator<any>} */
async function* messages() {
  let unread = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    unread = Buffer.concat([unread, chunk]);
    for (;;) {
      const header = /^Content-Length: (\d+)\r\n(?:.+\r\n)*\r\n/i.exec(unread.toString("latin1", 0, 256));
      if (!header) break;
      const end = header[0].length + Number(header[1]);
      if (unread.length < end) break;
      yield JSON.parse(unread.toString("utf8", header[0].length, end));
      unread = unread.subarray(end);
    }
  }
}
