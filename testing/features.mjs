// The requests that the server answers about the toy language.

/** @import { Word } from "./language.mjs" */
/** @import { Project } from "./project.mjs" */

/** The capabilities that `features` backs. */
export const PROVIDERS = {
  definitionProvider: true,
  referencesProvider: true,
  hoverProvider: true,
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  callHierarchyProvider: true,
  renameProvider: true,
};

const METHOD = 6;
const FUNCTION = 12;

/** @param {Word} word */
const isDeclaration = ({ role }) => role === "def";

/** @param {Word} word */
const location = ({ uri, range }) => ({ uri, range });

/**
 * As with real servers, `range` starts at the keyword and only `selectionRange` is on the name.
 * @param {Word} word
 */
const symbol = ({ name, uri, range, owner }) => ({
  name,
  uri,
  kind: owner ? METHOD : FUNCTION,
  range: { start: { line: range.start.line, character: range.start.character - "def ".length }, end: range.end },
  selectionRange: range,
});

/**
 * @param {Project} project
 * @returns {Record<string, (params: any) => unknown>}
 */
export function features(project) {
  /** @param {string | undefined} name */
  const named = (name) => project.words().filter((word) => word.name === name);
  /** @param {any} params */
  const occurrences = (params) => named(project.wordAt(params)?.name);

  return {
    "textDocument/definition": (params) => occurrences(params).filter(isDeclaration).map(location),
    "textDocument/references": (params) =>
      occurrences(params).filter((word) => params.context.includeDeclaration || !isDeclaration(word)).map(location),
    "textDocument/hover"(params) {
      const declaration = occurrences(params).find(isDeclaration);
      return declaration && { contents: { kind: "markdown", value: `Declared as \`${declaration.source}\`` } };
    },
    "textDocument/documentSymbol"({ textDocument }) {
      const declarations = project.wordsIn(textDocument.uri).filter(isDeclaration);
      return declarations.filter(({ owner }) => !owner).map((word) => {
        const children = declarations.filter(({ owner }) => owner === word).map(symbol);
        const outer = symbol(word);
        return { ...outer, range: { start: outer.range.start, end: (children.at(-1) ?? outer).range.end }, children };
      });
    },
    "workspace/symbol": ({ query }) =>
      project.words().filter((word) => isDeclaration(word) && word.name.includes(query)).map((word) => {
        const { name, kind, uri, range } = symbol(word);
        return { name, kind, location: { uri, range }, containerName: word.owner?.name };
      }),
    "textDocument/prepareCallHierarchy": (params) => occurrences(params).filter(isDeclaration).map(symbol),
    "callHierarchy/incomingCalls": ({ item }) =>
      named(item.name).flatMap((word) => (word.owner && !isDeclaration(word) ? [{ from: symbol(word.owner), fromRanges: [word.range] }] : [])),
    "callHierarchy/outgoingCalls": ({ item }) =>
      project.wordsIn(item.uri)
        .filter((word) => !isDeclaration(word) && word.owner?.name === item.name)
        .flatMap(({ name, range }) => named(name).filter(isDeclaration).map((callee) => ({ to: symbol(callee), fromRanges: [range] }))),
    "textDocument/rename"(params) {
      /** @type {Record<string, object[]>} */
      const changes = {};
      for (const { uri, range } of occurrences(params)) (changes[uri] ??= []).push({ range, newText: params.newName });
      return { changes };
    },
    "textDocument/diagnostic": ({ textDocument }) => ({ kind: "full", items: project.problems(textDocument.uri) }),
  };
}
