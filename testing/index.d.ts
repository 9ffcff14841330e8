/**
 * A scripted language server, to test a config or an extension with no real server installed.
 *
 * ```js
 * import { fakeServer } from "pi-lspconfig/testing";
 *
 * const server = fakeServer({ on: { "textDocument/hover": { hang: true } } });
 * fs.writeFileSync("pi-lspconfig.config.json", JSON.stringify(server.config));
 * // ... run pi ...
 * assert.equal(server.received("$/cancelRequest").length, 1);
 * ```
 *
 * It serves the toy language, in `.toy` files under a folder that holds `toy.root`:
 *
 * | Text | Means |
 * |---|---|
 * | `def apple pear` | Declares `apple`, which calls `pear`. An indented `def` is a member of the one above |
 * | `apple` anywhere else | A reference |
 * | `use apple` | A reference, and the error "apple is not defined" if no file declares it |
 * | `BAD1`, `WARN1`, `HINT1` | Such a word is an error, a warning or a hint: "BAD1 is not allowed" |
 *
 * Like a real server it reads the disk once, and then knows only what the client tells it.
 */
export function fakeServer(script?: Script): FakeServer;

export interface FakeServer {
  /** An entry for a config's `servers`. */
  spec: { cmd: string[]; filetypes: string[]; rootMarkers: string[] };
  /** A whole config, with `spec` as the server `toy`. */
  config: { servers: { toy: FakeServer["spec"] }; languageIds: Record<string, string> };
  /** What its processes have received, oldest first: everything, or the messages of one method. */
  received(method?: string): Received[];
  /** Each time that it was started, oldest first. */
  starts(): Start[];
  /** Replaces the reactions, also in running processes, and closes every gate. */
  react(on: Reactions): void;
  /** Opens a gate, so that whatever waits for it goes on. */
  open(gate: string): void;
}

export interface Script {
  /** The unit of its columns. Default: `utf-16`. */
  encoding?: Encoding;
  /** How it wants changes sent. Default: `incremental`. */
  sync?: "full" | "incremental";
  /**
   * - `pull` (the default): answers `textDocument/diagnostic`.
   * - `push`: publishes for each open document, with its version.
   * - `late`: publishes the previous version's list again, and the right one a moment later.
   * - `unversioned`: publishes with no version.
   * - `silent`: never says anything.
   */
  diagnostics?: "pull" | "push" | "late" | "unversioned" | "silent";
  /** Whether it registers a file watcher. Without one it learns only of files that are opened. Default: true. */
  watch?: boolean;
  /** A gate. Until it opens, the server reports progress and answers from open documents alone. */
  indexUntil?: string;
  /** Laid over the capabilities that it announces. */
  capabilities?: Record<string, unknown>;
  /** Ignores `shutdown`, `exit`, SIGTERM and a closed input, and has a child that does the same. */
  stubborn?: boolean;
  /** Environment variables to record in `starts()`. */
  recordEnv?: string[];
  on?: Reactions;
}

export type Encoding = "utf-8" | "utf-16" | "utf-32";

/**
 * What to do on a request or notification, by method. A list is used up one reaction a message,
 * across restarts, and its last one repeats. In any string, `{root}` stands for the root's URI.
 */
export type Reactions = Record<string, Reaction | Reaction[]>;

/** The parts happen in the order listed. `{}` is the normal behaviour. */
export interface Reaction {
  /** Holds the reply, which is already worked out, until this gate opens. */
  gate?: string;
  /** Writes files, by path relative to the root, as another program might at that moment. */
  write?: Record<string, string>;
  /** Sends notifications. */
  notify?: Call[];
  /** Sends requests, such as `workspace/applyEdit`, and awaits each reply. */
  ask?: Call[];
  /** Writes this text to its output, outside any message. */
  garbage?: string;
  /** Sends this many log messages, and as many lines to its error output. */
  flood?: number;
  /** Announces a message of more than 128 MiB, and keeps sending it. */
  oversize?: boolean;
  /** Writes this text to its error output and exits with status 3. */
  crash?: string;
  /** Never replies. */
  hang?: boolean;
  /** Replies with this error. */
  error?: { code: number; message: string };
  /** Replies with this result. */
  result?: unknown;
}

export interface Call {
  method: string;
  params?: unknown;
}

/** A message from the client. */
export interface Received {
  /** The process that got it. */
  pid: number;
  /** For a reply, the method of the server's own request. */
  method: string;
  id?: number | string;
  params?: any;
  result?: any;
  error?: { code: number; message: string };
}

export interface Start {
  pid: number;
  cwd: string;
  /** The arguments that follow `spec.cmd`. */
  args: string[];
  /** Those of `recordEnv` that are set. */
  env: Record<string, string>;
}
