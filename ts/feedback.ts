// Passes pi's events to the addon, and its reports to the model.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { NAME } from "./host.ts";
import { abortable, type Link } from "./link.ts";
import { renderReport } from "./render.ts";

const entry = (content: string) => ({ type: "custom_message", customType: NAME, content, display: true }) as const;

export function registerFeedback(pi: ExtensionAPI, link: Link): void {
  pi.registerMessageRenderer(NAME, ({ content }, options, theme) => (typeof content === "string" ? renderReport(content, options, theme) : undefined));

  pi.on("before_agent_start", async () => {
    const content = await link.session?.beginPrompt();
    // The user has seen it when the run ended.
    return content ? { message: { customType: NAME, content, display: false } } : undefined;
  });

  pi.on("message_end", ({ message }) => {
    if (message.role === "assistant") link.session?.beginBatch(message.content.flatMap((part) => (part.type === "toolCall" ? [part.id] : [])));
  });

  pi.on("tool_call", async ({ toolCallId, toolName, input }) => {
    const { path, apply } = input as { path?: unknown; apply?: unknown };
    if (!link.session?.hasEffect(toolName, apply === true)) return;
    // An error here would block the tool.
    await link.session.beforeTool(toolCallId, toolName, typeof path === "string" ? path : undefined, apply === true).catch(() => undefined);
  });

  pi.on("tool_result", async ({ toolCallId, content, structuredContent }, ctx) => {
    const { session } = link;
    if (!session?.isLastResult(toolCallId)) return undefined;
    const text = await abortable(session, ctx.signal, (id) => session.report(id));
    return text ? { content: [...content, { type: "text", text }], structuredContent } : undefined;
  });

  pi.on("tool_execution_end", ({ toolCallId }) => link.session?.callEnded(toolCallId));

  pi.on("turn_end", async ({ entries }, ctx) => {
    const { session } = link;
    const text = session?.isReportDue() && (await abortable(session, ctx.signal, (id) => session.report(id)));
    return text ? { entries: [...entries, entry(text)] } : undefined;
  });

  pi.on("agent_before_settle", async ({ entries, outcome }, ctx) => {
    const { session } = link;
    const text = session && outcome === "completed" && (await abortable(session, ctx.signal, (id) => session.beforeStop(id)));
    return text ? { entries: [...entries, entry(text)], continue: true } : undefined;
  });

  pi.on("agent_settled", () => void link.session?.afterStop());
}
