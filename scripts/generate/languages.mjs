// Writes docs/languages.md from the catalog.

export function languagesPage(catalog) {
  const servers = Object.entries(catalog).map(([id, server]) => ({ id, ...server }));
  const tried = servers.filter((server) => server.tried).length;
  return `<!-- Generated from src/config/servers by \`npm run docs:languages\`. -->

# Languages

The catalog has ${servers.length} servers. Put one on PATH and it answers for its file types; \`/lsp install ID\` runs its install
command. TypeScript and JavaScript need nothing installed. [configuration.md](configuration.md) says how to change an entry or add
your own.

${tried} entries are **tried**: the tests run the version shown on a small project. The other ${servers.length - tried} follow their
server's documentation and have not been run; \`/lsp doctor ID\` probes one where there is a probe for its language.

## By language

Of the installed servers for a language, the first listed answers, except that a project's own TypeScript picks the server that
can run it. Tried ones are in bold.

| Language id | Servers |
|---|---|
${languageRows(servers).join("\n")}

## Servers

Root markers are listed best first. "Without trust" is what happens in a project that is not [trusted](trust.md).

${servers.map(section).join("\n\n")}
`;
}

/** What an entry with no `priority` has. */
const CATALOG_PRIORITY = 50;

function languageRows(servers) {
  const ranked = servers.toSorted((a, b) => (b.priority ?? CATALOG_PRIORITY) - (a.priority ?? CATALOG_PRIORITY));
  const link = ({ id, tried }) => `[${tried ? `**${id}**` : id}](#${id})`;
  const languages = [...new Set(servers.flatMap(({ filetypes }) => filetypes))].sort();
  return languages.map((language) => row(language, ranked.filter(({ filetypes }) => filetypes.includes(language)).map(link).join(", ")));
}

function section({ id, tried, docs, cmd, files, rootMarkers, singleFileSupport, installCommand, untrusted }) {
  const rows = [
    row("Command", code(cmd.join(" "))),
    row("Files", list(files)),
    row("Root markers", (markers(rootMarkers) || "none") + (singleFileSupport === false ? "; it does not run without one" : "")),
    row("Install", code(installCommand)),
    row("Without trust", withoutTrust(untrusted)),
    row("Documentation", `<${docs}>`),
  ];
  return [`### ${id}`, "", row("Tried", tried ? `yes, ${tried}` : "no"), "|---|---|", ...rows].join("\n");
}

function withoutTrust({ runs, leavesOut, refuseIf }) {
  if (!runs) return "Does not run";
  const refusal = refuseIf.length > 0 ? `. Does not run in a project with any of ${markers(refuseIf)}` : "";
  return `Runs${leavesOut ? `, and leaves out ${leavesOut}` : ""}${refusal}`;
}

const markers = (all) => all.map((marker) => (marker.file ? `${code(marker.file)} (by its contents)` : code(marker))).join(", ");
const list = (words) => [...new Set(words)].map(code).join(", ");
const code = (text) => `\`${text}\``;
const row = (...cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
