// What the addon needs of pi: its screen, its trust decisions and its file queue.
import {
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  hasTrustRequiringProjectResources,
  parseArgs,
  ProjectTrustStore,
  withFileMutationQueue,
} from "@earendil-works/pi-coding-agent";
import type { Host, SessionOptions } from "../index.d.ts";
import { configModules } from "./config-modules.ts";
import { surroundings } from "./native.ts";

export const NAME = "pi-lspconfig";

export function sessionOptions(pi: ExtensionAPI, ctx: ExtensionContext): SessionOptions {
  // isProjectTrusted() is also true where pi had nothing to ask about.
  const piTrust = parseArgs(process.argv.slice(2)).projectTrustOverride ?? (hasTrustRequiringProjectResources(ctx.cwd) || !ctx.isProjectTrusted() ? ctx.isProjectTrusted() : undefined);
  const logLevel = pi.getFlag("lsp-log");
  return {
    ...surroundings(),
    cwd: ctx.cwd,
    agentDir: getAgentDir(),
    conversationId: ctx.sessionManager.getSessionId(),
    piTrust,
    defaultTrust: pi.getSettings().defaultProjectTrust,
    hasUi: ctx.hasUI,
    disabled: pi.getFlag("lsp-disable") === true,
    logLevel: typeof logLevel === "string" ? logLevel : undefined,
  };
}

export function host(ctx: ExtensionContext, own: Pick<Host, "progress" | "toolsChanged">): Host {
  return {
    ...configModules(),
    ...fileQueue(),
    confirm: async (title, message) => ctx.ui.confirm(title, message),
    savedTrust: async (folder) => new ProjectTrustStore(getAgentDir()).get(folder),
    notify: whileAlive((message, isWarning) => ctx.ui.notify(message, isWarning ? "warning" : "info")),
    footer: whileAlive((text) => ctx.ui.setStatus(NAME, text ?? undefined)),
    progress: whileAlive(own.progress),
    toolsChanged: whileAlive(own.toolsChanged),
  };
}

/** A callback can arrive after its session has ended, when `pi` and `ctx` throw. */
export function whileAlive<Args extends unknown[]>(callback: (...args: Args) => void): (...args: Args) => void {
  return (...args) => {
    try {
      callback(...args);
    } catch {
      // There is no screen left to show it on.
    }
  };
}

function fileQueue(): Pick<Host, "lock" | "unlock"> {
  const held = new Map<number, () => void>();
  let lastTicket = 0;
  return {
    async lock(files) {
      const { promise: released, resolve: release } = Promise.withResolvers<void>();
      try {
        for (const file of files) {
          // oxlint-disable-next-line no-await-in-loop -- taking them in order is what rules out a deadlock
          await new Promise<void>((taken, failed) => {
            withFileMutationQueue(file, () => (taken(), released)).catch(failed);
          });
        }
      } catch (error) {
        release();
        throw error;
      }
      held.set(++lastTicket, release);
      return lastTicket;
    },
    unlock(ticket) {
      held.get(ticket)?.();
      held.delete(ticket);
    },
  };
}
