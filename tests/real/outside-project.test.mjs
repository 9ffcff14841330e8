// Files that a project's own configuration leaves out, and that configuration itself.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, it } from "node:test";
import { SERVERS, withServer } from "../support/real.mjs";
import { scratch } from "../support/scratch.mjs";

const options = { strict: true, noEmit: true, module: "esnext", moduleResolution: "bundler", target: "es2022", types: [] };
const tsconfig = (more = {}, compilerOptions = {}) => JSON.stringify({ compilerOptions: { ...options, ...compilerOptions }, ...more }, null, 1);
const area = "export function area(w) {\n  return w;\n}\n";
const caller = (from) => `import { area } from "${from}";\nexport const size = area(1);\n`;
const paths = ({ details }) => [...new Set(details.locations.map((place) => place.path))];

async function assertRenamedEverywhere(pi, from, files) {
  const references = await pi.lsp("references", { path: from, symbol: "area" });
  assert.deepEqual([paths(references), references.details.complete], [files, true], references.text);
  const renamed = await pi.lsp("rename", { path: from, symbol: "area", newName: "surface", apply: true });
  for (const file of files) assert.doesNotMatch(pi.read(file), /area/, `${file}: ${renamed.text}`);
}

for (const id of ["tsc", "typescript-language-server", "vtsls"]) {
  describe(id, () => {
    it("finds uses with no tsconfig at all", () => {
      const files = { "package.json": "{}", "a.js": caller("./shapes.js"), "b/b.js": caller("../shapes.js"), "b/c.js": caller("../shapes.js"), "shapes.js": area };
      return withServer(id, { files }, async (pi) => {
        await assertRenamedEverywhere(pi, "shapes.js", ["a.js", "b/b.js", "b/c.js", "shapes.js"]);
      });
    });

    it("finds uses in excluded files, moves their imports, and reports none of their errors", () => {
      const files = {
        "tsconfig.json": tsconfig({ exclude: ["**/*.test.ts"] }),
        "src/a.test.ts": caller("./shapes"),
        "src/b.test.ts": `${caller("./shapes")}notDeclared;\n`,
        "src/shapes.ts": area.replace("(w)", "(w: number)"),
      };
      return withServer(id, { files }, async (pi) => {
        await pi.lsp("renameFile", { path: "src/shapes.ts", newName: "src/forms.ts", apply: true });
        for (const file of ["src/a.test.ts", "src/b.test.ts"]) assert.match(pi.read(file), /"\.\/forms"/);
        await assertRenamedEverywhere(pi, "src/forms.ts", ["src/a.test.ts", "src/b.test.ts", "src/forms.ts"]);
        assert.equal((await pi.diagnostics({ scope: "workspace" })).details.resultCount, 0);
        assert.match((await pi.diagnostics({ path: "src/b.test.ts" })).text, /notDeclared/);
      });
    });

    it("reports the errors of the tsconfig itself, until they are fixed", () => {
      const files = { "tsconfig.json": tsconfig({}, { strictt: true, types: ["absent"] }), "a.ts": "export const a = 1;\n" };
      return withServer(id, { files, config: { disabledServers: [...(SERVERS[id].rivals ?? []), "vscode-json-language-server"] } }, async (pi) => {
        const { text } = await pi.diagnostics({ scope: "workspace" });
        assert.match(text, /strictt/);
        assert.match(text, /absent/);
        pi.write({ "tsconfig.json": tsconfig() });
        assert.equal((await pi.diagnostics({ scope: "workspace" })).details.resultCount, 0);
      });
    });
  });
}

it("pyright finds uses outside `include`, and reports none of their errors", () => {
  const user = "from shapes import area\n\nprint(area(1), not_declared)\n";
  const files = {
    "pyproject.toml": '[tool.pyright]\ninclude = ["src"]\n',
    "src/shapes.py": "def area(w: int) -> int:\n    return w\n",
    "tests/test_a.py": user,
    "tests/test_b.py": user,
  };
  return withServer("pyright", { files }, async (pi) => {
    await assertRenamedEverywhere(pi, "src/shapes.py", ["src/shapes.py", "tests/test_a.py", "tests/test_b.py"]);
    const { details, text } = await pi.diagnostics({ scope: "workspace", severity: "error" });
    assert.equal(details.resultCount, 0, text);
  });
});

it("gopls reports nothing in testdata", { skip: SERVERS.gopls.skip }, () => {
  const files = { "go.mod": "module m\n\ngo 1.22\n", "a.go": "package m\n", "testdata/bad.go": "package bad\n\nvar a int = absent\n" };
  return withServer("gopls", { files }, async (pi) => {
    const { details, text } = await pi.diagnostics({ scope: "workspace" });
    assert.deepEqual([details.resultCount, details.complete], [0, true], text);
  });
});

it("gopls renames in a file for another system, and tells methods of one name apart", { skip: SERVERS.gopls.skip }, () => {
  const files = {
    "go.mod": "module m\n\ngo 1.22\n",
    "a.go": "package m\n\nfunc area() int { return 1 }\n\ntype A int\ntype B int\n\nfunc (A) Size() {}\nfunc (B) Size() {}\n",
    "a_plan9.go": "package m\n\nvar size = area()\n",
  };
  return withServer("gopls", { files }, async (pi) => {
    await assertRenamedEverywhere(pi, "a.go", ["a.go", "a_plan9.go"]);
    const { details } = await pi.lsp("definition", { symbol: "Size" });
    assert.deepEqual([details.status, details.resultCount], ["ambiguous", 2]);
  });
});

it("cargo judges a manifest, and a crate that an error kept it from", { skip: SERVERS["rust-analyzer"].skip }, () => {
  const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  const files = {
    "Cargo.toml": '[workspace]\nmembers = ["a", "b"]\nresolver = "2"\n',
    "a/Cargo.toml": manifest("a"),
    "a/src/lib.rs": "pub fn area() {}\npub fn own() { area() }\n",
    "b/Cargo.toml": `${manifest("b")}[dependencies]\na = { path = "../a" }\n`,
    "b/src/main.rs": "fn main() { a::area() }\n",
  };
  return withServer("rust-analyzer", { files }, async (pi) => {
    assert.match((await pi.edit("a/src/lib.rs", "area() {}", "area(_: u8) {}")).text, /1 new error.*not checked \(b\/src\/main\.rs\)/s);
    assert.match((await pi.edit("a/src/lib.rs", "{ area() }", "{ area(1) }")).text, /1 new error.*b\/src\/main\.rs:1/s);
    assert.match((await pi.edit("b/src/main.rs", "area()", "area(1)")).text, /no new errors/);
    assert.match((await pi.edit("b/Cargo.toml", 'a = { path = "../a" }', "")).text, /1 new error.*E0433/s);
  });
});

it("Rust works in a folder below its crate's manifest, and says so", { skip: SERVERS["rust-analyzer"].skip }, () => {
  const files = { "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n', "src/lib.rs": "pub fn a() { absent() }\n" };
  return withServer("rust-analyzer", { cwd: path.join(scratch(files), "src") }, async (pi) => {
    assert.match((await pi.diagnostics({ path: "lib.rs" })).text, /E0425.*above the working directory/s);
  });
});
