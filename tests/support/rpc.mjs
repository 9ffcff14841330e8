// pi's RPC mode: JSON records, one a line, over a child's standard streams.

export class Rpc {
  /** Every record from pi so far, each with `at`, its arrival by `performance.now()`. A line that is not JSON has type `stray`. */
  records = [];
  stderr = "";
  /** Resolves with `{ code, signal }` when pi has ended. */
  exited;
  /** How long to wait for a record before calling it a hang. */
  patienceMs = 600_000;
  #child;
  #waiters = new Set();
  #lastId = 0;
  #ended;

  /** `onRecord` sees each record before any waiter does. */
  constructor(child, onRecord) {
    this.#child = child;
    child.stdin.on("error", () => {}); // A dead pi is reported once, by its exit.
    child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    // Not readline, which also splits at U+2028 inside a JSON string.
    let partial = "";
    child.stdout.setEncoding("utf8").on("data", (text) => {
      const lines = text.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop();
      for (const line of lines) this.#receive(line, onRecord);
    });
    this.exited = new Promise((resolve) => {
      child.on("exit", (code, signal) => {
        this.#ended = new Error(`pi ended (${signal ?? code}): ${this.stderr.slice(-2000)}`);
        for (const { reject } of this.#waiters) reject(this.#ended);
        resolve({ code, signal });
      });
    });
  }

  send(record) {
    this.#child.stdin.write(`${JSON.stringify(record)}\n`);
  }

  /** The next record that `matches`. Rejects if pi ends first, or after `patienceMs`. */
  async next(matches) {
    if (this.#ended) throw this.#ended;
    let timer;
    try {
      return await new Promise((resolve, reject) => {
        this.#waiters.add({ matches, resolve, reject });
        timer = setTimeout(() => reject(new Error(`pi hangs after ${JSON.stringify(this.records.at(-1))?.slice(0, 300)}`)), this.patienceMs);
      });
    } finally {
      clearTimeout(timer);
    }
  }

  /** Sends a command, and returns the data of its response. */
  async request(command) {
    const id = `request-${++this.#lastId}`;
    const answered = this.next((record) => record.type === "response" && record.id === id);
    this.send({ ...command, id });
    const { success, error, data } = await answered;
    if (!success) throw new Error(`pi refused ${command.type}: ${error}`);
    return data;
  }

  #receive(line, onRecord) {
    const at = performance.now();
    const record = { ...parse(line), at };
    this.records.push(record);
    onRecord(record);
    for (const waiter of this.#waiters) {
      if (!waiter.matches(record)) continue;
      this.#waiters.delete(waiter);
      waiter.resolve(record);
    }
  }
}

function parse(line) {
  try {
    return JSON.parse(line);
  } catch {
    return { type: "stray", line };
  }
}
