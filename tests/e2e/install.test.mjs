// Installing a missing server. The "installer" only copies a local file.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { assertAnswer, assertSays, assertStatus } from "../support/expect.mjs";
import { environment } from "../support/launch.mjs";
import { withPi } from "../support/pi.mjs";
import { program, scratch, writeFiles } from "../support/scratch.mjs";
import { APPLE, toySetup } from "../support/toy.mjs";
import { until } from "../support/wait.mjs";

const INSTALLER = `import fs from "node:fs";
process.chdir(import.meta.dirname);
fs.appendFileSync("runs", "|");
console.log("unpacking toys");
while (fs.existsSync("hold")) await new Promise((resolve) => setTimeout(resolve, 10));
if (process.argv[2] === "fail") {
  console.error("the toy shop is closed");
  process.exit(4);
}
fs.cpSync("stock", "bin", { recursive: true });
`;

/** Runs `body` with a pi whose toy server is missing until its install command has run. */
function withInstaller({ outcome, autoInstall }, body) {
  const shop = scratch({ "install.mjs": INSTALLER, runs: "", "bin/.keep": "" }, "shop");
  const installCommand = `node ${path.join(shop, "install.mjs").replaceAll(path.sep, "/")} ${outcome}`;
  const env = { PATH: [path.join(shop, "bin"), environment(shop).PATH].join(path.delimiter) };
  const { server, options } = toySetup({ spec: { cmd: ["toy-ls"], installCommand, autoInstall }, env, confirm: true });
  writeFiles(shop, program("stock/toy-ls", server.spec.cmd));
  return withPi(options, (pi) => body({ pi, shop, installCommand, runs: () => fs.statSync(path.join(shop, "runs")).size }));
}

const everythingShown = (pi) => JSON.stringify(pi.rpc.records);

it("nothing is installed unasked; /lsp install shows the command and its output, and the server then works", () =>
  withInstaller({ outcome: "succeed" }, async ({ pi, shop, installCommand, runs }) => {
    assertStatus(await pi.lsp("definition", APPLE), "binary_missing", installCommand);
    assert.equal(runs(), 0);
    writeFiles(shop, { hold: "" });
    const installing = pi.command("/lsp install toy");
    await until("its output is streamed", () => everythingShown(pi).includes("unpacking toys"));
    fs.rmSync(path.join(shop, "hold"));
    assertSays(await installing, installCommand);
    assertAnswer(await pi.lsp("definition", APPLE));
    assert.equal(runs(), 1);
  }));

it("a failed /lsp install says why", () =>
  withInstaller({ outcome: "fail" }, async ({ pi }) => {
    assertSays(await pi.command("/lsp install toy"), "the toy shop is closed");
    assertStatus(await pi.lsp("definition", APPLE), "binary_missing");
  }));

it("autoInstall installs once for parallel calls, shows the command, and answers them", () =>
  withInstaller({ outcome: "succeed", autoInstall: true }, async ({ pi, installCommand, runs }) => {
    const call = ["lsp", { operation: "definition", ...APPLE }];
    for (const result of await pi.batch(call, call, call)) assertAnswer(result);
    assertSays(everythingShown(pi), installCommand);
    assert.equal(runs(), 1);
  }));

it("a failed autoInstall says why, and is not tried again", () =>
  withInstaller({ outcome: "fail", autoInstall: true }, async ({ pi, runs }) => {
    for (let call = 0; call < 3; call++) assertStatus(await pi.lsp("definition", APPLE), "binary_missing");
    assertSays(everythingShown(pi), "the toy shop is closed");
    assert.equal(runs(), 1);
  }));
