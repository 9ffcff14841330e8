// A module of src/ imports only from the rows above its own. docs/architecture.md says why.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { REPO } from "./support/scratch.mjs";

const ROWS = [
  ["failure", "text", "path"],
  ["config"],
  ["rpc", "process"],
  ["workspace"],
  ["client"],
  ["fleet"],
  ["ops"],
  ["feedback"],
  ["render"],
  ["session"],
  ["addon"],
];

/** The crate's root, its build script, and the helpers of its unit tests. */
const OUTSIDE = ["lib.rs", "build.rs", "testing.rs"];

const rowOf = (module) => ROWS.findIndex((row) => row.includes(module));
const segments = (file) => file.replace(/(\/mod)?\.rs$/, "").split("/");

/** What breaks the rules in one file, given by its path under src/. */
function faults(file, source) {
  const [own] = segments(file);
  if (rowOf(own) === -1) return [`${file} is in no row`];
  // Unit tests end a file, and may use any module to set a scene.
  const [code] = source.replaceAll(/^\s*\/\/.*$/gm, "").split(/^#\[cfg\((?:all\()?test\b.*\]\n(?:pub\S* )?mod \w+ \{/m);
  const toRoot = new RegExp(`\\bcrate::|(?<!super::)(?:super::){${segments(file).length}}`, "g");
  const imports = [...code.matchAll(toRoot)].flatMap((match) => heads(code.slice(match.index + match[0].length)));
  const forbidden = imports.filter((module) => module !== own && !(rowOf(module) !== -1 && rowOf(module) < rowOf(own)));
  if (own !== "addon" && /\bnapi/.test(code)) forbidden.push("napi");
  return [...new Set(forbidden)].map((module) => `${file} uses ${module}`);
}

/** The first names of the path, or of the `{ ... }` group of paths, that `text` begins with. */
function heads(text) {
  if (!text.startsWith("{")) return [text.match(/^(\w+|\*)/)[0]];
  let group = text.slice(1, text.indexOf(";"));
  for (const inner = /\{[^{}]*\}/g; group.search(inner) !== -1; ) group = group.replaceAll(inner, "");
  return [...group.matchAll(/(?:^|,)\s*(\w+)/g)].map(([, name]) => name);
}

describe("the import order", () => {
  it("holds in src/", () => {
    const src = path.join(REPO, "src");
    const files = fs.globSync("**/*.rs", { cwd: src }).map((file) => file.replaceAll(path.sep, "/")).filter((file) => !OUTSIDE.includes(file));
    assert.deepEqual(files.flatMap((file) => faults(file, fs.readFileSync(path.join(src, file), "utf8"))), []);
    assert.deepEqual(new Set(files.map((file) => segments(file)[0])), new Set(ROWS.flat()));
  });

  it("is checked in each way of writing an import", () => {
    const check = (file, source, ...expected) => assert.deepEqual(faults(file, source), expected.map((module) => `${file} uses ${module}`));
    check("client/a.rs", "use crate::config::Server;\nuse crate::client::b;\nuse super::c;\n// crate::fleet and napi");
    check("client/a.rs", "fn f() { crate::fleet::start(); }", "fleet");
    check("client/a.rs", "use crate::{\n    text::{ops, edit::{self, Edit}},\n    render,\n};", "render");
    check("client/a.rs", "use super::super::ops::Call;", "ops");
    check("client/mod.rs", "use super::ops::Call;", "ops");
    check("rpc/mod.rs", "use crate::process::Program;", "process");
    check("ops/a.rs", "use napi_derive::napi;", "napi");
    check("ops/a.rs", "use crate::testing::seeded;", "testing");
    check("ops/a.rs", "#[cfg(test)]\nmod tests {\n    use crate::testing::seeded;\n}");
  });
});
