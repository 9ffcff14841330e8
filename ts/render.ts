// How calls, results and reports look on pi's screen.
import type { Theme, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";

type RenderResult = NonNullable<ToolDefinition["renderResult"]>;
type Hints = Pick<Parameters<RenderResult>[3], "keyHint">;

const COLLAPSED_LINES = 5;

export function renderCall(tool: string, args: unknown, theme: Theme): Component {
  const { operation, symbol, query, path, scope, line, character, newName, action, apply } = (args ?? {}) as Record<string, string | number | boolean | undefined>;
  const words = (...parts: unknown[]): string => parts.filter(Boolean).join(" ").replaceAll(/\p{Cc}/gu, " ");
  const place = path && [path, line, character].filter(Boolean).join(":");
  const rest = words(place ?? scope, newName && `→ ${newName}`, action && `"${action}"`, apply && "(apply)");
  return clipped([[theme.fg("toolTitle", theme.bold(words(tool, operation))), words(symbol ?? query) && theme.fg("accent", words(symbol ?? query)), theme.fg("muted", rest)].filter(Boolean).join(" ")]);
}

export const renderResult: RenderResult = ({ content }, { expanded, isPartial }, theme, context) => {
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
  if (isPartial || context.isError) return new Text(theme.fg(isPartial ? "muted" : "error", text), 0, 0);
  return fold(text, expanded, theme, context);
};

export function renderReport(text: string, options: Hints & { expanded: boolean }, theme: Theme): Component {
  return fold(text, options.expanded, theme, options);
}

function fold(text: string, expanded: boolean, theme: Theme, hints: Hints): Component {
  const isDiff = /^=== /m.test(text);
  const lines = text.split("\n");
  const paint = (line: string): string => theme.fg(colour(line, isDiff), line.replaceAll("\t", "  "));
  if (expanded) return new Text(lines.map(paint).join("\n"), 0, 0);
  // What qualifies an answer stays in sight.
  const shown = lines.filter((line, index) => index < COLLAPSED_LINES || lines.length === COLLAPSED_LINES + 1 || /^(Incomplete|LSP)\b/.test(line));
  const hidden = lines.length - shown.length;
  const more = hidden > 0 ? [`${theme.fg("muted", `… ${hidden} more lines,`)} ${hints.keyHint("app.tools.expand", "to expand")}`] : [];
  return clipped([...shown.map(paint), ...more]);
}

function colour(line: string, isDiff: boolean): Parameters<Theme["fg"]>[0] {
  if (isDiff && line.startsWith("+")) return "toolDiffAdded";
  if (isDiff && line.startsWith("-")) return "toolDiffRemoved";
  if (isDiff && line.startsWith("@@")) return "toolDiffContext";
  if (line.startsWith("=== ")) return "accent";
  if (/:\d+ error: /.test(line)) return "error";
  return /:\d+ warning: |^Incomplete:| not checked/.test(line) ? "warning" : "toolOutput";
}

/** One screen row for each line. */
function clipped(lines: string[]): Component {
  return { render: (width) => lines.map((line) => truncateToWidth(line, width, "…")), invalidate: () => undefined };
}
