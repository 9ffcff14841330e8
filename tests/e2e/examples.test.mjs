// What examples/ and the demo show is true.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { assertSays } from "../support/expect.mjs";
import { REPO } from "../support/scratch.mjs";
import { sharingToy } from "../support/toy.mjs";

const CONFIGS = path.join(REPO, "examples/configs");

describe("an example config loads with no complaint", () => {
  const test = sharingToy({ args: ["--approve"] });
  for (const example of fs.readdirSync(CONFIGS)) {
    const name = `pi-lspconfig.config${path.extname(example)}`;
    test(example, async ({ pi }) => {
      pi.write({ [`.pi/${name}`]: fs.readFileSync(path.join(CONFIGS, example)) });
      assert.equal(await pi.reload(), "");
      assertSays(await pi.command("/lsp-config"), new RegExp(`(?<!agent)[\\\\/]${name}`));
    });
  }
});

it("the demo prints real answers", () => {
  const output = execFileSync(process.execPath, [path.join(REPO, "scripts/demo.mjs")], { encoding: "utf8" });
  assertSays(output, "What the items cost together", "src/receipt.ts", "Expected 2 arguments", /^\+.*subtotal/m);
});
