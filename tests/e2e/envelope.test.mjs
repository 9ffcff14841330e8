// What the model is offered, and what programs get back.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAnswer, assertClean, assertOmits, assertStatus } from "../support/expect.mjs";
import { APPLE, FILES, sharingToy, withToy } from "../support/toy.mjs";

const REQUIRED = ["operation", "status", "complete", "resultCount", "servers", "durationMs"];
const OPTIONAL = ["locations", "diagnostics", "payload", "notes", "hints"];
const READING = [
  "context", "definition", "declaration", "typeDefinition", "implementation", "references", "hover", "signatureHelp",
  "documentSymbol", "workspaceSymbol", "incomingCalls", "outgoingCalls", "supertypes", "subtypes", "capabilities",
];
const WRITING = ["rename", "renameFile", "codeAction", "organizeImports"];

const ownTools = async (pi) => (await pi.tools()).filter(({ name }) => name.startsWith("lsp"));
const operationsOf = (tools) => tools.find(({ name }) => name === "lsp").parameters.properties.operation.enum.toSorted();

function assertEnvelope({ details, structuredContent }) {
  assert.deepEqual(structuredContent, details);
  assert.deepEqual(REQUIRED.filter((key) => !(key in details)), []);
  assert.deepEqual(Object.keys(details).filter((key) => ![...REQUIRED, ...OPTIONAL].includes(key)), []);
  assert.deepEqual([details.complete, details.resultCount, details.durationMs].map((value) => typeof value), ["boolean", "number", "number"]);
}

describe("the envelope", () => {
  const test = sharingToy();

  test("there are two tools, within 3,000 characters, and nothing starts by itself", async ({ pi }) => {
    const tools = await ownTools(pi);
    assert.deepEqual(tools.map(({ name }) => name).sort(), ["lsp", "lsp_diagnostics"]);
    assert.deepEqual(operationsOf(tools), [...READING, ...WRITING].sort());
    for (const { outputSchema } of tools) assert.ok(outputSchema.properties.status);
    const size = JSON.stringify(tools.map((tool) => [tool.description, tool.parameters, tool.promptGuidelines])).length;
    assert.ok(size <= 3000, `${size} characters`);
    assert.deepEqual(pi.processes(), []);
  });

  test("every operation gives it, whatever the status", async ({ pi }) => {
    for (const operation of [...READING, ...WRITING]) {
      for (const path of ["basket.toy", "absent.toy"]) {
        const result = await pi.lsp(operation, { ...APPLE, path, query: "apple", newName: "fig" });
        assertEnvelope(result);
        assert.equal(result.details.operation, operation);
      }
    }
  });

  test("a place has its path, line and column, and the answer names its server", async ({ pi }) => {
    const { details } = assertAnswer(await pi.lsp("definition", APPLE), "fruit.toy:1:5", "def apple");
    assert.partialDeepStrictEqual(details, { resultCount: 1, locations: [{ path: "fruit.toy", line: 1, character: 5 }] });
    assert.match(JSON.stringify(details.servers), /toy/);
  });

  test("diagnostics give it, clean or not", { "bad.toy": "x BAD1\n" }, async ({ pi }) => {
    const [clean, broken, absent] = await pi.batch(...["fruit.toy", "bad.toy", "absent.toy"].map((path) => ["lsp_diagnostics", { path }]));
    [clean, broken, absent].forEach(assertEnvelope);
    assertClean(clean);
    assert.partialDeepStrictEqual(assertAnswer(broken).details, { resultCount: 1, diagnostics: [{ path: "bad.toy", line: 1, character: 3 }] });
  });

  test("a result that carries a report keeps its structured content", async ({ pi }) => {
    assertEnvelope(assertStatus(await pi.lsp("rename", { ...APPLE, newName: "BADname", apply: true }), "success", "is not allowed"));
    const shell = await pi.bash("echo BADshell > shell.toy");
    assert.match(shell.text, /BADshell is not allowed/);
    assert.equal(shell.structuredContent?.exit_code, 0);
  });
});

it(
  "readOnly takes the writing operations out of the schema, and refuses them",
  withToy({ config: { readOnly: true } }, async ({ pi }) => {
    const tools = await ownTools(pi);
    assert.deepEqual(operationsOf(tools), READING.toSorted());
    assertOmits(JSON.stringify(tools.map(({ parameters }) => parameters)), "apply", "newName");
    assert.equal((await pi.lsp("rename", { ...APPLE, newName: "fig", apply: true })).isError, true);
    assert.equal(pi.read("fruit.toy"), FILES["fruit.toy"]);
    assertAnswer(await pi.lsp("definition", APPLE));
  }),
);
