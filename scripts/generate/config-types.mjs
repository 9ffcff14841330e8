// Turns the schema of a config layer into the declarations of `defineConfig`.
import { FUNCTION } from "./config-schema.mjs";

const PREAMBLE = `// Generated from src/config by \`npm run generate\`.

/**
 * Gives a config file its types, and returns \`config\` as it is. A file is merged over the catalog and the
 * files before it: objects merge, arrays and functions replace, \`undefined\` keeps and \`null\` deletes.
 */
export declare function defineConfig(config: Config): Config;

/** Computes a server's program and arguments, once for each root. */
export type CommandFunction = (context: {
  serverId: string;
  /** The folder that the server will run in. */
  root: string;
  /** pi's working directory. */
  cwd: string;
}) => readonly string[] | Promise<readonly string[]>;

/** Gives the root folder for a file's absolute path, or nothing if the file is in no project. */
export type RootDirFunction = (
  file: string,
  context: {
    /** pi's working directory. */
    cwd: string;
    /** The highest folder that root markers would be looked for in. */
    ceiling: string;
  },
) => string | null | undefined | Promise<string | null | undefined>;`;

/** The schema has one stand-in for all functions, so where it stands tells which is meant. */
const FUNCTIONS = { Command: "CommandFunction", rootDir: "RootDirFunction" };

export function configTypes(config) {
  const { Function: _, ...definitions } = config.definitions;
  const declarations = Object.entries({ Config: config, ...definitions }).map(([name, node]) => declaration(name, node, definitions));
  return `${[PREAMBLE, ...declarations].join("\n\n")}\n`;
}

function declaration(name, node, definitions) {
  const type = typeOf(node, name, definitions);
  return comment(node, definitions) + (node.type === "object" ? `export interface ${name} ${type}` : `export type ${name} = ${type};`);
}

function typeOf(node, name, definitions) {
  const inner = (child) => typeOf(child, name, definitions);
  if (node.$ref === FUNCTION) return FUNCTIONS[name] ?? unknown(node, name);
  if (node.$ref) return nameOf(node);
  if (node.enum || "const" in node) return (node.enum ?? [node.const]).map((value) => JSON.stringify(value)).join(" | ");
  const choices = node.anyOf ?? node.oneOf ?? (Array.isArray(node.type) && node.type.map((type) => ({ ...node, type })));
  if (choices) {
    // A plain `string` would swallow the literals beside it, and with them their completion.
    const hasLiterals = choices.some((choice) => choice.enum);
    return choices.map(inner).map((type) => (hasLiterals && type === "string" ? "(string & {})" : type)).join(" | ");
  }
  if (node.type === "array") return `ReadonlyArray<${inner(node.items)}>`;
  if (node.type === "object") return objectType(node, definitions);
  if (node.type === "integer") return "number";
  return ["string", "number", "boolean", "null"].includes(node.type) ? node.type : unknown(node, name);
}

function objectType({ properties, required = [], additionalProperties: others }, definitions) {
  const otherType = others === true ? "unknown" : others && `${typeOf(others, "", definitions)} | undefined`;
  if (!properties) return `Record<string, ${otherType}>`;
  const members = Object.entries(properties).map(([key, node]) => {
    const [name, type] = [/^[\w$]+$/.test(key) ? key : JSON.stringify(key), typeOf(node, key, definitions)];
    return comment(node, definitions) + (required.includes(key) ? `${name}: ${type};` : `${name}?: ${type} | undefined;`);
  });
  if (others) members.push(`[key: string]: ${otherType};`);
  return `{\n${members.join("\n").replaceAll(/^/gm, "  ")}\n}`;
}

/** An editor shows no comment for a member of a union, so each choice is listed on the key that takes it. */
function comment(node, definitions) {
  const reference = node.anyOf?.find(({ $ref }) => $ref);
  const choices = (reference && definitions[nameOf(reference)]?.oneOf) ?? [];
  const spell = (choice) => ("const" in choice ? JSON.stringify(choice.const) : `{ ${choice.required.join(", ")} }`);
  const lines = [
    ...(node.description?.split("\n") ?? []),
    ...choices.map((choice) => `- \`${spell(choice)}\`: ${choice.description}`),
    ...("default" in node ? [`@default ${JSON.stringify(node.default)}`] : []),
  ].map((line) => line.replaceAll("*/", "*\\/"));
  if (lines.length === 0) return "";
  return lines.length === 1 ? `/** ${lines[0]} */\n` : `/**\n${lines.map((line) => ` * ${line}\n`).join("")} */\n`;
}

const nameOf = ({ $ref }) => $ref.split("/").at(-1);

function unknown(node, name) {
  throw new Error(`no TypeScript type is known for ${name}: ${JSON.stringify(node)}`);
}
