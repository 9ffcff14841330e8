// The two tools.
import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { ToolDeclaration } from "../index.d.ts";
import { abortable, type Link } from "./link.ts";
import { renderCall, renderResult } from "./render.ts";

type Result = Awaited<ReturnType<ToolDefinition["execute"]>>;

export function registerTools(pi: ExtensionAPI, link: Link, declarations: ToolDeclaration[]): void {
  for (const declaration of declarations) {
    pi.registerTool({
      ...declaration,
      async execute(_toolCallId, parameters, signal, onUpdate) {
        const { session } = link;
        if (!session) throw new Error("pi-lspconfig has no session. /reload starts one.");
        const result = await abortable(session, signal, (id) => {
          link.progress.set(id, (text) => onUpdate?.({ content: [{ type: "text", text }], details: undefined }));
          return session.call(id, declaration.name, parameters).finally(() => link.progress.delete(id));
        });
        const details = JSON.parse(result.details) as NonNullable<Result["structuredContent"]>;
        return { content: [{ type: "text", text: result.text }], details, structuredContent: details, isError: result.isError };
      },
      renderCall: (args, theme) => renderCall(declaration.name, args, theme),
      renderResult,
    });
  }
}
