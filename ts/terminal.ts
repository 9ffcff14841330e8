// The subcommands that also make sense outside pi.
import { join } from "node:path";
import { configModules } from "./config-modules.ts";
import { loadNative, surroundings } from "./native.ts";

const USAGE = `Usage: pi-lspconfig doctor [SERVER...]
       pi-lspconfig install [--dry-run] LANGUAGE|SERVER...
       pi-lspconfig list [LANGUAGE]`;

async function main(args: string[]): Promise<number> {
  if (!["doctor", "install", "list"].includes(args[0] ?? "") || args.includes("--help")) {
    console.error(USAGE);
    return args.includes("--help") ? 0 : 2;
  }
  const place = surroundings();
  const agentDir = process.env["PI_CODING_AGENT_DIR"] || join(place.home, ".pi", "agent");
  const session = await loadNative().startSession(
    { ...place, cwd: process.cwd(), agentDir, conversationId: "", hasUi: false, disabled: false },
    {
      ...configModules(),
      confirm: async () => false,
      savedTrust: async () => null,
      lock: async () => 0,
      unlock: () => undefined,
      notify: (message) => console.error(message),
      progress: (_id, text) => console.error(text),
      footer: () => undefined,
      toolsChanged: () => undefined,
    },
  );
  const { text, failed } = await session.command(args.join(" "), process.stdout.columns || 1000);
  await session.shutdown("quit");
  console.log(text);
  return failed ? 1 : 0;
}

process.exitCode = await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`pi-lspconfig: ${error instanceof Error ? error.message : String(error)}`);
  return 1;
});
