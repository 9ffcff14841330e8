// The wire format between the driver and the scripted model, which runs inside pi.

const PREFIX = "Play: ";

/** The prompt that makes the model play `batches`: one assistant message of `[tool, arguments]` calls each. */
export const toPrompt = (batches) => PREFIX + JSON.stringify(batches);

/** The batches of a prompt made by `toPrompt`; undefined for any other text. */
export const fromPrompt = (text) => (text.startsWith(PREFIX) ? JSON.parse(text.slice(PREFIX.length)) : undefined);

/** The text of a message's or a tool result's `content`. */
export const textOf = (content = []) =>
  typeof content === "string" ? content : content.filter(({ type }) => type === "text").map(({ text }) => text).join("\n");
