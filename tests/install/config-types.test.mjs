// What an editor makes of a config file, through the package's types and its JSON Schema.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { Ajv } from "ajv";
import schema from "pi-lspconfig/schema.json" with { type: "json" };
import ts from "typescript5";
import { REPO, scratch, symlink } from "../support/scratch.mjs";

/** A folder's files with one extension, each parsed and keyed by the rest of its name. */
function read(folder, extension, parse) {
  const files = fs.globSync(`${folder}/*${extension}`, { cwd: REPO });
  return Object.fromEntries(files.map((file) => [path.basename(file, extension), parse(fs.readFileSync(path.join(REPO, file), "utf8"))]));
}

const GOOD = {
  ...read("examples/configs", ".json", JSON.parse),
  catalog: { servers: read("src/config/servers", ".json", JSON.parse) },
  empty: {},
  deletions: { servers: { gopls: null, tsc: { rootDir: null, env: { A: null }, strategies: { ready: null } } }, feedback: { max: null }, autoStart: null },
  "new-ids": { servers: { toy: { cmd: ["toy-ls"], filetypes: ["toy"] } }, disabledServers: ["gopls", "toy"] },
};

const BAD = {
  "unknown-key": { readonly: true },
  "unknown-key-of-a-built-in-server": { servers: { gopls: { filetype: ["go"] } } },
  "unknown-key-of-a-new-server": { servers: { toy: { command: ["toy-ls"] } } },
  "command-as-text": { servers: { gopls: { cmd: "gopls" } } },
  "unknown-choice": { feedback: { atEnd: "auto" } },
  "half-a-marker": { servers: { gopls: { rootMarkers: [{ file: "go.mod" }] } } },
  "stand-in-for-a-function": { servers: { gopls: { rootDir: { $function: "0" } } } },
};

const asModule = (config) => `import { defineConfig } from "pi-lspconfig";\nexport default defineConfig(${config});\n`;
const asModules = (configs) => Object.fromEntries(Object.entries(configs).map(([name, config]) => [name, asModule(JSON.stringify(config))]));

/** A project that has this package installed, and each module as NAME.ts. */
const project = (modules) =>
  scratch({
    "package.json": { type: "module" },
    "tsconfig.json": { compilerOptions: { strict: true, exactOptionalPropertyTypes: true, noEmit: true, module: "nodenext", types: ["node"] } },
    "node_modules/pi-lspconfig": symlink(REPO),
    "node_modules/@types/node": symlink(path.join(REPO, "node_modules/@types/node")),
    ...Object.fromEntries(Object.entries(modules).map(([name, source]) => [`${name}.ts`, source])),
  });

describe("the types of defineConfig", () => {
  it("accept the good configs and refuse each bad one", () => {
    const good = {
      ...asModules(GOOD),
      ...read("examples/configs", ".ts", String),
      async: asModule(`{
        exclude: undefined,
        servers: { toy: { cmd: async ({ serverId, root, cwd }) => [serverId, root, cwd], rootDir: async (file, { ceiling }) => (file ? ceiling : null) } },
      }`),
    };
    const bad = {
      ...asModules(BAD),
      "command-gives-text": asModule("{ servers: { toy: { cmd: ({ root }) => root } } }"),
      "unknown-context": asModule("{ servers: { toy: { rootDir: (_file, { root }) => root } } }"),
    };
    const tsc = path.join(REPO, "node_modules/typescript/bin/tsc");
    const { stdout } = spawnSync(process.execPath, [tsc, "--pretty", "false"], { cwd: project({ ...good, ...bad }), encoding: "utf8" });
    assert.deepEqual(new Set(stdout.match(/^\S+(?=\.ts\(\d+,\d+\): error)/gm)), new Set(Object.keys(bad)), stdout);
  });

  it("complete the ids of the catalog", () => {
    const source = asModule('{ servers: { /*here*/ }, disabledServers: ["/*here*/"] }');
    const file = path.join(project({ config: source }), "config.ts");
    const service = ts.createLanguageService({
      ...ts.sys,
      useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
      getCompilationSettings: () => ({ module: ts.ModuleKind.NodeNext, strict: true, types: [] }),
      getScriptFileNames: () => [file],
      getScriptVersion: () => "1",
      getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(ts.sys.readFile(name) ?? ""),
      getDefaultLibFileName: ts.getDefaultLibFilePath,
    });
    for (const at of [source.indexOf("/*here*/"), source.lastIndexOf("/*here*/")]) {
      const offered = service.getCompletionsAtPosition(file, at, {}).entries.map(({ name }) => name.replaceAll('"', ""));
      assert.deepEqual(new Set(offered), new Set(Object.keys(GOOD.catalog.servers)));
    }
  });
});

describe("the JSON Schema", () => {
  const validate = new Ajv({ strict: true }).compile(schema);
  for (const [name, config] of Object.entries(GOOD)) it(`accepts ${name}`, () => assert.ok(validate(config), JSON.stringify(validate.errors)));
  for (const [name, config] of Object.entries(BAD)) it(`refuses ${name}`, () => assert.equal(validate(config), false));
});
