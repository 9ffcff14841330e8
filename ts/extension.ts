// The entry point. It registers everything and starts nothing.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerCommands } from "./commands.ts";
import { registerFeedback } from "./feedback.ts";
import { host, NAME, sessionOptions } from "./host.ts";
import type { Link } from "./link.ts";
import { loadNative, type Native } from "./native.ts";
import { registerTools } from "./tools.ts";

export default function piLspconfig(pi: ExtensionAPI): void {
  pi.registerFlag("lsp-disable", { type: "boolean", description: "Switch language servers off" });
  pi.registerFlag("lsp-log", { type: "string", description: "Log language servers to a file: error, warn, info, debug or trace" });

  let native: Native;
  try {
    native = loadNative();
  } catch (error) {
    // Throwing here would end pi.
    pi.on("session_start", (_event, ctx) => ctx.ui.notify(isOff(error), "error"));
    return;
  }

  const link: Link = { progress: new Map() };
  const declare = (readOnly: boolean): void => registerTools(pi, link, native.declareTools(readOnly));
  declare(false);
  registerCommands(pi, link);
  registerFeedback(pi, link);

  pi.on("session_start", async (_event, ctx) => {
    try {
      await link.session?.shutdown("reload");
      const callbacks = host(ctx, { progress: (id, text) => link.progress.get(id)?.(text), toolsChanged: declare });
      link.session = await native.startSession(sessionOptions(pi, ctx), callbacks);
      if (link.session.readOnly) declare(true);
    } catch (error) {
      ctx.ui.notify(isOff(error), "error");
    }
  });

  pi.on("session_shutdown", async ({ reason }) => {
    const { session } = link;
    link.session = undefined;
    await session?.shutdown(reason);
  });
}

function isOff(error: unknown): string {
  return `${NAME} is off: ${error instanceof Error ? error.message : String(error)}`;
}
