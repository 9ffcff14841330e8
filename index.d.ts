// Generated from src/addon by `npm run build`.

export declare class Session {
  get readOnly(): boolean
  /** Runs `lsp` or `lsp_diagnostics`. A failure is a status, never a rejection. */
  call(id: string, tool: string, parameters: unknown): Promise<ToolResult>
  /** Ends the wait of `call`, `report` or `beforeStop`. */
  cancel(id: string): void
  /** `line` is what follows `/lsp`. */
  command(line: string, width: number): Promise<CommandOutput>
  complete(line: string): Array<Completion>
  /** Gives a message for the model, if the run before left errors. */
  beginPrompt(): Promise<string | null>
  /** An assistant message has these tool calls. */
  beginBatch(ids: Array<string>): void
  /** Whether a call needs `beforeTool`, which costs a trip to another thread. */
  hasEffect(tool: string, applies: boolean): boolean
  beforeTool(id: string, tool: string, path: string | undefined | null, applies: boolean): Promise<void>
  /** Whether this result should carry the batch's `report`. */
  isLastResult(id: string): boolean
  callEnded(id: string): void
  /** Whether the turn ends with no result having carried the batch's `report`. */
  isReportDue(): boolean
  report(id: string): Promise<string | null>
  /** Gives a message to continue the run with, for autofix. */
  beforeStop(id: string): Promise<string | null>
  afterStop(): Promise<void>
  /** `reason` is that of pi's `session_shutdown`. */
  shutdown(reason: string): Promise<void>
}

/** The built-in servers by id, each with every key and with `files`, the patterns of its file types. */
export declare function catalog(): Record<string, Record<string, unknown>>

export interface CommandOutput {
  text: string
  failed: boolean
}

export interface Completion {
  value: string
  label: string
  description: string
}

/** The JSON Schema of a config file. */
export declare function configSchema(): Record<string, unknown>

export declare function declareTools(readOnly: boolean): Array<ToolDeclaration>

/** What the addon needs of pi. Those that return nothing must not throw. */
export interface Host {
  /** A config module's default export as JSON, with each function as `{ "$function": name }`. */
  evaluate: (file: string) => Promise<string>
  /** Calls one of those functions. The arguments are a list, and the result any value, both as JSON. */
  call: (name: string, args: string) => Promise<string>
  confirm: (title: string, message: string) => Promise<boolean>
  /** The decision that pi has saved for a folder. */
  savedTrust: (folder: string) => Promise<boolean | null>
  /** Takes the files' places in pi's mutation queue, in order. Gives a ticket for `unlock`. */
  lock: (files: string[]) => Promise<number>
  unlock: (ticket: number) => void
  notify: (message: string, isWarning: boolean) => void
  /** What a tool call is waiting for. A command's id is "command". */
  progress: (callId: string, text: string) => void
  footer: (text: string | null) => void
  /** `readOnly` has changed. */
  toolsChanged: (readOnly: boolean) => void
}

export interface SessionOptions {
  cwd: string
  home: string
  agentDir: string
  /** The folder of this package. */
  packageDir: string
  /** The running Node, unless this is Bun. */
  node?: string
  env: Record<string, string>
  /** pi's session id, which a reload keeps. */
  conversationId: string
  /** pi's decision for the working directory, if it was told or had reason to make one. */
  piTrust?: boolean
  /** pi's `defaultProjectTrust` setting. */
  defaultTrust?: string
  hasUi: boolean
  disabled: boolean
  logLevel?: string
}

/** Reads the configuration and adopts live servers. It starts none, unless `autoStart` is "eager". */
export declare function startSession(options: SessionOptions, host: Host): Promise<Session>

/** A tool as it is declared to the model. */
export interface ToolDeclaration {
  name: string
  label: string
  description: string
  promptSnippet: string
  promptGuidelines: Array<string>
  parameters: Record<string, unknown>
  outputSchema: Record<string, unknown>
}

export interface ToolResult {
  text: string
  /** The envelope, as JSON. */
  details: string
  isError: boolean
}

/** The version that this addon was built from. */
export declare function version(): string
