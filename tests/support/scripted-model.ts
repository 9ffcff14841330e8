// A pi extension that stands in for a model, so that no API key is needed. It makes the tool calls
// that the prompt lists, and says back whatever else was put before it, so that a test can tell
// what a model would have read. It keeps no state: a reload cannot disturb it.
// The name ends in .ts because only then does pi hand it its own modules, not second copies.
import { fauxAssistantMessage, fauxProvider, fauxText, fauxToolCall } from "@earendil-works/pi-ai";
import { fromPrompt, textOf } from "./script.mjs";

export default function scriptedModel(pi) {
  const faux = fauxProvider({
    provider: "scripted",
    models: [{ id: "scripted", contextWindow: 1e9 }], // Never compacted.
    tokenSize: { min: 1e6, max: 1e6 }, // One chunk a message.
  });
  const respond = ({ messages }) => {
    faux.appendResponses([respond]);
    return nextMessage(messages);
  };
  faux.setResponses([respond]);
  pi.registerProvider(faux.provider);

  // What RPC mode has no command for.
  pi.registerCommand("test-reload", { handler: (_args, ctx) => ctx.reload() });
  pi.registerCommand("test-tools", {
    handler(_args, ctx) {
      const active = pi.getActiveTools();
      ctx.ui.notify(JSON.stringify(pi.getAllTools().filter(({ name }) => active.includes(name))));
    },
  });
}

function nextMessage(messages) {
  const scriptOf = ({ role, content }) => (role === "user" ? fromPrompt(textOf(content)) : undefined);
  const isOwn = ({ role }) => role === "assistant";
  const promptAt = messages.findLastIndex(scriptOf);
  const played = messages.slice(promptAt).filter(isOwn).length;
  const batch = (promptAt < 0 ? [] : scriptOf(messages[promptAt]))[played] ?? [];
  const heard = messages
    .slice(messages.findLastIndex(isOwn) + 1)
    .filter((message) => message.role === "user" && !scriptOf(message))
    .map(({ content }) => textOf(content));
  return fauxAssistantMessage([fauxText(heard.join("\n") || " "), ...batch.map(([tool, args]) => fauxToolCall(tool, args))], {
    stopReason: batch.length > 0 ? "toolUse" : "stop",
  });
}
