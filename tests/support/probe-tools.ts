// A pi extension with two tools that behave as other extensions' tools do.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withFileMutationQueue } from "@earendil-works/pi-coding-agent";

export default function probeTools(pi) {
  const register = (name, description, run) =>
    pi.registerTool({
      name,
      label: name,
      description,
      parameters: { type: "object" },
      async execute(_id, params, _signal, _onUpdate, ctx) {
        await run(params, ctx);
        return { content: [{ type: "text", text: "done" }], details: {} };
      },
    });

  register("nest", "Calls `tool` with `args`, as a script would.", ({ tool, args }, ctx) => ctx.executeTool(tool, args));

  register("slow_prepend", "Reads `path`, waits until the file `until` exists, and writes it back behind `text`.", (params, ctx) => {
    const file = path.resolve(ctx.cwd, params.path);
    return withFileMutationQueue(file, async () => {
      const before = fs.readFileSync(file, "utf8");
      while (!fs.existsSync(path.resolve(ctx.cwd, params.until))) await sleep(10);
      fs.writeFileSync(file, params.text + before);
    });
  });
}
