// LSP's framing, for the tap and the bare client.

export function encode(message) {
  const body = JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

/** Gives `receive` each message's bytes. A large one is joined once, so that the bare client stays a fair limit. */
export function onMessages(stream, receive) {
  let chunks = [];
  let [size, wanted] = [0, 0];
  stream.on("data", (chunk) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size < wanted) return;
    let unread = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    for (;;) {
      const header = /^Content-Length: (\d+)\r\n(?:.+\r\n)*\r\n/i.exec(unread.toString("latin1", 0, 256));
      wanted = header ? header[0].length + Number(header[1]) : 0;
      if (!header || unread.length < wanted) break;
      receive(unread.subarray(header[0].length, wanted));
      unread = unread.subarray(wanted);
    }
    [chunks, size] = [unread.length > 0 ? [unread] : [], unread.length];
  });
}

/** What a client may have waited for: a reply, or a server's word that it is ready. Undefined for anything else. */
export function signalOf({ id, method, params }) {
  if (method === undefined) return `reply ${id}`;
  const isReady = method === "experimental/serverStatus" ? params.quiescent : method === "window/logMessage" && /^Found \d+ source file/.test(params.message);
  return isReady ? "ready" : undefined;
}
