// The calls that are timed on a generated project, each with words that only a true answer has.
import fs from "node:fs";
import path from "node:path";
import { editCall } from "../../tests/support/pi.mjs";
import { SERVERS } from "../../tests/support/real.mjs";

export const lsp = (operation, args, says) => ({ name: operation, call: ["lsp", { operation, ...args }], says });

/** The floor: what pi itself takes for any call. */
export const NOTHING = { name: "(a tool that does nothing)", call: ["nothing", {}], says: /done/ };

export const hover = ({ user }) => lsp("hover", { path: user, symbol: "area" }, /rectangle/);

/** Every operation that the project's server has, and `lsp_diagnostics`. Those that write only preview. */
export function questions(project) {
  const { cwd, server, core, user } = project;
  const lines = fs.readFileSync(path.join(cwd, user), "utf8").split("\n");
  const line = lines.findIndex((text) => text.includes("area(")) + 1;
  const [use, area] = [{ path: user, line, symbol: "area" }, { path: core, symbol: "area" }];
  const operations = [
    lsp("context", area, /width \* height/),
    lsp("definition", use, /area\(width/),
    lsp("declaration", use, /area\(width/),
    lsp("typeDefinition", { path: user, line, symbol: "tile" }, /Square/),
    lsp("implementation", { path: core, symbol: "Shape" }, /Square/),
    lsp("references", area, /u9\./),
    hover(project),
    lsp("signatureHelp", { path: user, line, character: lines[line - 1].indexOf("area(") + 6 }, /width/),
    lsp("documentSymbol", { path: core }, /Square/),
    lsp("workspaceSymbol", { query: "Square" }, /Square/),
    lsp("incomingCalls", area, /use9/i),
    lsp("outgoingCalls", { path: user, line: 3, symbol: /use0/i.exec(lines[2])[0] }, /area/),
    lsp("supertypes", { path: core, symbol: "Square" }, /Shape/),
    lsp("subtypes", { path: core, symbol: "Shape" }, /Square/),
    lsp("rename", { ...area, newName: "surface" }, /surface/),
    lsp("renameFile", { path: core, newName: core.replace(/\w+(?=\.)/, "geometry") }, /geometry/),
    lsp("codeAction", { path: user, line }, /./),
    lsp("organizeImports", { path: user }, /./),
    lsp("capabilities", { path: core }, /references/),
  ];
  return [
    ...operations.filter(({ name }) => !SERVERS[server].lacks.includes(name)),
    { ...lsp("definition", { symbol: "Square" }, /Square/), name: "definition, by name alone" },
    { name: "lsp_diagnostics, a file", call: ["lsp_diagnostics", { path: user, severity: "error" }], says: /No errors/ },
  ];
}

export const workspaceCheck = { name: "lsp_diagnostics, workspace", call: ["lsp_diagnostics", { scope: "workspace", severity: "error", timeoutMs: 300_000 }], says: /No errors/ };

/** Four edits that leave the project as it was. */
export function edits({ core, users, addParameter, compile }) {
  const edit = (name, change, says) => ({ name, call: editCall(core, ...change), says, alsoBare: compile });
  const body = ["width * height", "height * width"];
  return [
    edit("edit, of a body", body, /no new errors/),
    edit("edit, of a body", body.toReversed(), /no new errors/),
    edit(`edit, breaking ${users} callers`, addParameter, new RegExp(`new errors in ${users + 1} files`)),
    edit("edit, fixing them", addParameter.toReversed(), /no new errors/),
  ];
}
