// /lsp, and the shortcuts for four of its subcommands.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { NAME, whileAlive } from "./host.ts";
import type { Link } from "./link.ts";

const COMMANDS = [
  ["lsp", "", "Language servers: options and subcommands"],
  ["lsp-list", "list ", "Language servers: the catalog"],
  ["lsp-status", "status ", "Language servers: what is running"],
  ["lsp-config", "config ", "Language servers: merged settings"],
  ["lsp-restart", "restart ", "Language servers: restart one or all"],
] as const;

/** pi pads a notification by a column on each side. */
const PADDING = 2;

export function registerCommands(pi: ExtensionAPI, link: Link): void {
  for (const [name, prefix, description] of COMMANDS) {
    pi.registerCommand(name, {
      description,
      getArgumentCompletions: (typed) =>
        link.session?.complete(prefix + typed).map(({ value, label, description: meaning }) => ({ value: value.slice(prefix.length), label, description: meaning })) ?? null,
      async handler(args, ctx) {
        const showProgress = whileAlive((text?: string) => ctx.ui.setStatus(`${NAME}-command`, text));
        link.progress.set("command", showProgress);
        const output = await link.session?.command(prefix + args, (process.stdout.columns || 160) - PADDING);
        link.progress.delete("command");
        showProgress();
        // pi puts a word before a warning, which would push a table's first row out of line.
        if (output) whileAlive(() => ctx.ui.notify(output.text, output.failed && !output.text.includes("\n") ? "error" : "info"))();
      },
    });
  }
}
