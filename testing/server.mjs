// The fake server's process: `node server.mjs CONTROL_FOLDER`.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Control } from "./control.mjs";
import { PROVIDERS, features } from "./features.mjs";
import { Project } from "./project.mjs";
import { publisher } from "./publisher.mjs";
import { act } from "./reaction.mjs";
import { ask, listen, send } from "./wire.mjs";

/** @import { Message } from "./wire.mjs" */

/** Even a stubborn server ends by itself, so that a failed test leaves nothing for good. */
const STUBBORN_LIFE_MS = 300_000;
const METHOD_NOT_FOUND = -32601;

const [folder = "", ...args] = process.argv.slice(2);
const control = new Control(folder);
const { encoding = "utf-16", sync = "incremental", diagnostics = "pull", watch = true, ...script } = control.script();
const project = new Project(encoding);
const publish = publisher(project, diagnostics);
let root = process.cwd();
/** Like real servers, it answers nothing until the client has replied to its first requests. */
let configured = Promise.resolve();

/** @type {Record<string, (params: any) => unknown>} */
const handlers = {
  ...features(project),
  initialize({ rootUri }) {
    if (rootUri) project.scan((root = fileURLToPath(rootUri)));
    const capabilities = {
      ...PROVIDERS,
      positionEncoding: encoding,
      textDocumentSync: { openClose: true, change: sync === "full" ? 1 : 2 },
      diagnosticProvider: diagnostics === "pull" ? { interFileDependencies: true, workspaceDiagnostics: false } : undefined,
      ...script.capabilities,
    };
    if (script.indexUntil) project.indexing = true;
    return { capabilities, serverInfo: { name: "fake" } };
  },
  initialized() {
    if (script.indexUntil) void index(script.indexUntil);
    configured = configure();
  },
  "textDocument/didOpen": ({ textDocument }) => project.open(textDocument),
  "textDocument/didChange": ({ textDocument, contentChanges }) => project.change(textDocument, contentChanges),
  "textDocument/didClose": ({ textDocument }) => project.close(textDocument.uri),
  "workspace/didChangeWatchedFiles"({ changes }) {
    if (watch) for (const { uri } of changes) project.reread(uri);
  },
  shutdown: () => null,
  exit: () => process.exit(0),
};

async function configure() {
  const watcher = { id: "toys", method: "workspace/didChangeWatchedFiles", registerOptions: { watchers: [{ globPattern: "**/*.toy" }] } };
  await Promise.all([
    watch && ask("client/registerCapability", { registrations: [watcher] }),
    ask("workspace/configuration", { items: [{ section: "toy" }] }),
  ]);
}

/** @param {string} gate */
async function index(gate) {
  const token = "index";
  void ask("window/workDoneProgress/create", { token });
  send({ method: "$/progress", params: { token, value: { kind: "begin", title: "Indexing toys", percentage: 0 } } });
  send({ method: "$/progress", params: { token, value: { kind: "report", percentage: 40 } } });
  await control.opened(gate);
  project.indexing = false;
  publish();
  send({ method: "$/progress", params: { token, value: { kind: "end" } } });
}

/** @param {Message} message */
async function handle({ id, method, params }) {
  if (script.stubborn && (method === "shutdown" || method === "exit")) return;
  const reaction = control.takeReaction(method);
  const handler = handlers[method];
  const normal = handler ? { result: handler(params) ?? null } : { error: { code: METHOD_NOT_FOUND, message: `${method} is not handled` } };
  if (id === undefined) publish();
  else await configured;
  const reply = await act(reaction, normal, { control, root });
  if (reply && id !== undefined) send({ id, ...reply });
}

function refuseToDie() {
  const code = `process.on("SIGTERM", () => {}); setTimeout(() => {}, ${STUBBORN_LIFE_MS});`;
  spawn(process.execPath, ["-e", code], { stdio: "ignore" });
  process.on("SIGTERM", () => {});
  process.stdout.on("error", () => {});
  setTimeout(() => process.exit(0), STUBBORN_LIFE_MS);
}

const env = Object.fromEntries((script.recordEnv ?? []).map((name) => [name, process.env[name]]));
control.append("starts", { cwd: process.cwd(), args, env });
if (script.stubborn) refuseToDie();
await listen((message) => control.append("received", message), handle);
if (!script.stubborn) process.exit(0);
