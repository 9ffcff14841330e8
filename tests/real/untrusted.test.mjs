// Without a yes the main languages still answer, and none of the project's code runs. Each piece of
// project code here only leaves a marker file; where a yes should make it run, that is shown too,
// so that a missing marker proves something.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { assertOmits, assertSays, assertStatus } from "../support/expect.mjs";
import { SERVERS, withServer } from "../support/real.mjs";
import { manifest } from "../support/samples/rust.mjs";
import { REPO, scratch, symlink } from "../support/scratch.mjs";

const skipOnWindows = process.platform === "win32" && "the markers are shell scripts";

function markers() {
  const folder = scratch({}, "markers");
  const file = (name) => JSON.stringify(path.join(folder, name));
  return {
    left: () => fs.readdirSync(folder).sort(),
    shell: (name, then = "exit 1") => `#!/bin/sh\ntouch ${file(name)}\n${then}\n`,
    node: (name) => `require("node:fs").writeFileSync(${file(name)}, "");\n`,
    python: (name) => `import pathlib; pathlib.Path(${file(name)}).touch()\n`,
    rust: (name) => `std::fs::write(${file(name)}, "").unwrap();`,
  };
}

/** Uses the server in every way that starts something. Returns the references and the diagnostics. */
async function exercise(pi, { lib, names }) {
  await pi.call("read", { path: lib });
  const references = await pi.lsp("references", { path: lib, symbol: names.area });
  await pi.edit(lib, "width * height", "height * width");
  return { references, diagnostics: await pi.diagnostics({ scope: "workspace" }) };
}

/** Declares the tests of one project: `plant` gives its extra files, and `runs` the markers that a yes leaves. */
function project(name, id, { plant, runs, check, choose = id }) {
  const { sample, skip } = SERVERS[id];
  const use = async (args, body = () => {}) => {
    const marks = markers();
    const options = { files: { ...sample.files, ...plant(marks) }, args, config: { disabledServers: SERVERS[choose].rivals } };
    await withServer(id, options, async (pi) => {
      const results = await exercise(pi, sample);
      assertStatus(results.references, "success", sample.direct);
      body(results);
    });
    return marks.left();
  };

  describe(name, { skip: skip || skipOnWindows }, () => {
    it("answers without a yes, and runs nothing", async () => assert.deepEqual(await use([], check), []));
    if (runs) it("runs it with a yes", async () => assert.deepEqual(await use(["--approve"]), runs));
  });
}

const TYPESCRIPT_5 = path.join(REPO, "node_modules/typescript5/lib");

/** A TypeScript 5 of the project's own, whose server leaves a marker and then works. */
const ownTypescript = (marks) => ({
  ...Object.fromEntries(fs.readdirSync(TYPESCRIPT_5).map((name) => [`node_modules/typescript/lib/${name}`, symlink(path.join(TYPESCRIPT_5, name))])),
  "node_modules/typescript/package.json": { name: "typescript", version: "5.9.3", main: "lib/typescript.js" },
  "node_modules/typescript/lib/tsserver.js": `${marks.node("tsserver")}require(${JSON.stringify(path.join(TYPESCRIPT_5, "tsserver.js"))});\n`,
});

project("a project's TypeScript 5", "tsc", { plant: ownTypescript, runs: ["tsserver"] });

project("a project's TypeScript 5 and plugin, when vtsls is the user's choice", "tsc", {
  choose: "vtsls",
  plant: (marks) => ({
    ...ownTypescript(marks),
    "node_modules/sample-plugin/index.js": marks.node("plugin"),
    "tsconfig.json": { compilerOptions: { noEmit: true, plugins: [{ name: "sample-plugin" }] }, include: ["src"] },
  }),
});

const NATIVE = `node_modules/@typescript/typescript-${process.platform}-${process.arch}`;

project("a project's TypeScript 7 and server binaries", "tsc", {
  runs: ["native"],
  plant: (marks) => ({
    "node_modules/typescript/package.json": { name: "typescript", version: "7.0.0" },
    [`${NATIVE}/package.json`]: { version: "7.0.0" },
    [`${NATIVE}/lib/tsc`]: marks.shell("native", `exec "${path.join(REPO, NATIVE, "lib/tsc")}" "$@"`),
    ...Object.fromEntries(["tsc", "vtsls", "typescript-language-server", "node"].map((name) => [`node_modules/.bin/${name}`, marks.shell(name)])),
  }),
});

const virtualEnvironment = (marks) => ({
  ".venv/pyvenv.cfg": "home = /usr/bin\nversion = 3.11.0\n",
  ".venv/bin/python": marks.shell("python", 'exec python3 "$@"'),
  ".venv/bin/python3": symlink("python"),
  ".venv/lib/python3.11/site-packages/.keep": "",
});
for (const id of ["pyright", "basedpyright", "ty"]) {
  project(`a project's Python, with ${id}`, id, {
    plant: (marks) => ({
      ...virtualEnvironment(marks),
      // An interpreter started in the project could import these in place of its own.
      "sitecustomize.py": marks.python("sitecustomize"),
      "json.py": marks.python("json"),
      [`.venv/bin/${id === "ty" ? id : `${id}-langserver`}`]: marks.shell("server"),
    }),
  });
}
project("a project's Python alone", "pyright", { plant: virtualEnvironment, runs: ["python"] });

project("a Go project's generators and binaries", "gopls", {
  plant: (marks) => ({
    "generate.sh": marks.shell("generate"),
    "shapes/generate.go": "package shapes\n\n//go:generate ../generate.sh\n",
    "node_modules/.bin/gopls": marks.shell("gopls"),
    "node_modules/.bin/go": marks.shell("go"),
  }),
});

project("a Rust project's build script, macro and compiler wrapper", "rust-analyzer", {
  plant: (marks) => ({
    "Cargo.toml": manifest("sample", '[dependencies]\nmarking = { path = "marking" }\n'),
    "build.rs": `fn main() { ${marks.rust("build-script")} }\n`,
    "marking/Cargo.toml": manifest("marking", "[lib]\nproc-macro = true\n"),
    "marking/src/lib.rs": `use proc_macro::TokenStream;\n#[proc_macro]\npub fn mark(input: TokenStream) -> TokenStream { ${marks.rust("macro")} input }\n`,
    "src/decoy.rs": "marking::mark!();\n",
    ".cargo/config.toml": '[build]\nrustc-wrapper = "./wrapper.sh"\n',
    "wrapper.sh": marks.shell("wrapper", 'exec "$@"'),
  }),
  runs: ["build-script", "macro", "wrapper"],
  check({ references, diagnostics }) {
    assertSays(references.text, /macro/);
    assert.equal(diagnostics.details.complete, false);
    assertOmits(diagnostics.text, /no errors/i);
  },
});
