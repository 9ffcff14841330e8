// A checkout whose addon is not the right one leaves pi running, with one message that says what to do.
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { REPO, scratch, symlink } from "../support/scratch.mjs";
import { MANIFEST, User, assertOff } from "./user.mjs";

const ADDON = "pi-lspconfig.node";

function check(files, ...mentions) {
  const checkout = scratch({ "package.json": MANIFEST, ...files }, "checkout");
  fs.cpSync(path.join(REPO, "ts"), path.join(checkout, "ts"), { recursive: true });
  return new User().withPi((pi) => assertOff(pi, 0, ...mentions), { extensions: [checkout] });
}

describe("a checkout's addon", () => {
  it("is missing", () => check({}, ADDON, "npm run build"));

  it("is not a library", () => check({ [ADDON]: "not a library" }, "could not be loaded", "npm run build"));

  it("is of another version", () =>
    check({ [ADDON]: symlink(path.join(REPO, ADDON)), "package.json": { ...MANIFEST, version: "999.0.0" } }, "999.0.0", MANIFEST.version, "npm run build"));

  it("has no prebuilt match in a published package", () => check({ "package.json": { ...MANIFEST, optionalDependencies: {} } }, "no prebuilt addon", "from git"));
});
