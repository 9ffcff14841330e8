// A checkout whose addon is not the right one leaves pi running, with one message that says what to do.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { REPO, scratch, symlink } from "../support/scratch.mjs";
import { MANIFEST, User, assertOff } from "./user.mjs";

const ADDON = "pi-lspconfig.node";
const BUILT = { [ADDON]: symlink(path.join(REPO, ADDON)) };

/** Runs `body` with a pi that loads a copy of the shim, beside `files`, and with that copy's folder. */
function withCheckout(files, body) {
  const checkout = scratch({ "package.json": MANIFEST, node_modules: symlink(path.join(REPO, "node_modules")), ...files }, "checkout");
  for (const part of ["ts", "index.d.ts"]) fs.cpSync(path.join(REPO, part), path.join(checkout, part), { recursive: true });
  return new User().withPi((pi) => body(pi, checkout), { extensions: [checkout] });
}

const check = (files, ...mentions) => withCheckout(files, (pi) => assertOff(pi, 0, ...mentions));

describe("a checkout's addon", () => {
  it("is missing", () => check({}, ADDON, "npm run build"));

  it("is not a library", () => check({ [ADDON]: "not a library" }, "could not be loaded", "npm run build"));

  it("is of another version", () =>
    check({ ...BUILT, "package.json": { ...MANIFEST, version: "999.0.0" } }, "999.0.0", MANIFEST.version, "npm run build"));

  it("was loaded before an upgrade that kept the version", () =>
    withCheckout(BUILT, async (pi, checkout) => {
      assert.equal(await pi.reload(), "");
      fs.appendFileSync(path.join(checkout, "index.d.ts"), "export declare function added(): void\n");
      const from = pi.mark();
      await pi.reload();
      await assertOff(pi, from, "Restart pi");
    }));

  it("has no prebuilt match in a published package", () => check({ "package.json": { ...MANIFEST, optionalDependencies: {} } }, "no prebuilt addon", "from git"));
});
