// Generated projects of any size. Each has a `core` file, some users of its `area`, and chains of other modules.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { REPO, scratch } from "../../tests/support/scratch.mjs";

/**
 * @typedef {object} Project
 * @property {string} cwd
 * @property {string} server Its id in the catalog.
 * @property {string[]} command Starts the same server for the bare client.
 * @property {string} core
 * @property {string} user A file that calls `area`.
 * @property {number} users
 * @property {string[]} modules The other files.
 * @property {[string, string]} addParameter An edit of `core` that breaks every user.
 * @property {() => void} [compile] For a server whose errors come from a compiler, runs that.
 */

const PER_FOLDER = 50;

const LANGUAGES = {
  typescript: {
    server: "tsc",
    command: [path.join(REPO, `node_modules/@typescript/typescript-${process.platform}-${process.arch}/lib/tsc`), "--lsp", "--stdio"],
    manifests: () => ({ "package.json": { private: true }, "tsconfig.json": { compilerOptions: { strict: true, noEmit: true, module: "preserve", lib: ["es2022"], types: [] }, include: ["src"] } }),
    core: ["src/core.ts", `export interface Shape {\n  size(): number;\n}\n\nexport class Square implements Shape {\n  size(): number {\n    return area(1, 1);\n  }\n}\n\n/** Of a rectangle. */\nexport function area(width: number, height: number): number {\n  return width * height;\n}\n`],
    user: (id, uses) => [`src/users/u${id}.ts`, `import { area, Square, type Shape } from "../core";\n\nexport function use${id}(tile: Square): number {\n  let total = 0;\n${"  total += area(tile.size(), 2);\n".repeat(uses)}  return total;\n}\n`],
    module: (folder, id, previous) => [`src/p${folder}/m${id}.ts`, `${previous ? `import { step${previous} } from "./m${previous}";\n\n` : ""}export interface Row${id} {\n  name: string;\n  value: number;\n}\n\nexport function step${id}(value: number): number {\n  const row: Row${id} = { name: "m${id}", value };\n  return ${previous ? `step${previous}(row.value)` : "row.value"} + row.name.length;\n}\n`],
    addParameter: ["height: number)", "height: number, depth: number)"],
  },
  python: {
    server: "pyright",
    command: [process.execPath, path.join(REPO, "node_modules/pyright/langserver.index.js"), "--stdio"],
    manifests: () => ({ "pyrightconfig.json": {} }),
    core: ["core.py", `class Shape:\n    def size(self) -> int: ...\n\n\nclass Square(Shape):\n    def size(self) -> int:\n        return area(1, 1)\n\n\ndef area(width: int, height: int) -> int:\n    """Of a rectangle."""\n    return width * height\n`],
    user: (id, uses) => [`users/u${id}.py`, `from core import area, Square, Shape\n\ndef use${id}(tile: Square) -> int:\n    total = 0\n${"    total += area(tile.size(), 2)\n".repeat(uses)}    return total\n`],
    module: (folder, id, previous) => [`p${folder}/m${id}.py`, `${previous ? `from .m${previous} import step${previous}\n\n` : ""}def step${id}(value: int) -> int:\n    return ${previous ? `step${previous}(value)` : "value"} + 1\n`],
    addParameter: ["height: int)", "height: int, depth: int)"],
  },
  go: {
    server: "gopls",
    command: ["gopls"],
    manifests: () => ({ "go.mod": "module example.com/generated\n\ngo 1.22\n" }),
    core: ["shapes/core.go", `package shapes\n\ntype Shape interface {\n\tsize() int\n}\n\ntype Square struct{}\n\nfunc (Square) size() int {\n\treturn area(1, 1)\n}\n\n// Of a rectangle.\nfunc area(width int, height int) int {\n\treturn width * height\n}\n`],
    user: (id, uses) => [`shapes/u${id}.go`, `package shapes\n\nfunc Use${id}(tile Square) int {\n\ttotal := 0\n${"\ttotal += area(tile.size(), 2)\n".repeat(uses)}\treturn total\n}\n`],
    module: (folder, id, previous) => [`p${folder}/m${id}.go`, `package p${folder}\n\nfunc Step${id}(value int) int {\n\treturn ${previous ? `Step${previous}(value)` : "value"} + 1\n}\n`],
    addParameter: ["height int)", "height int, depth int)"],
  },
  rust: {
    server: "rust-analyzer",
    command: ["rust-analyzer"],
    manifests: (files) => ({
      "Cargo.toml": '[package]\nname = "generated"\nversion = "0.0.0"\nedition = "2021"\n',
      ".gitignore": "/target\n",
      "src/lib.rs": files.map((file) => `pub mod ${path.basename(file, ".rs")};\n`).join(""),
    }),
    core: ["src/shapes.rs", `pub trait Shape {\n    fn size(&self) -> u32;\n}\n\npub struct Square;\n\nimpl Shape for Square {\n    fn size(&self) -> u32 {\n        area(1, 1)\n    }\n}\n\n/// Of a rectangle.\npub fn area(width: u32, height: u32) -> u32 {\n    width * height\n}\n`],
    user: (id, uses) => [`src/u${id}.rs`, `use crate::shapes::{area, Shape, Square};\n\npub fn use${id}(tile: Square) -> u32 {\n    let mut total = 0;\n${"    total += area(tile.size(), 2);\n".repeat(uses)}    total\n}\n`],
    module: (_folder, id, previous) => [`src/m${id}.rs`, `pub fn step${id}(value: u32) -> u32 {\n    ${previous ? `crate::m${previous}::step${previous}(value)` : "value"} + 1\n}\n`],
    addParameter: ["height: u32)", "height: u32, depth: u32)"],
    compile(cwd) {
      try {
        execFileSync("cargo", ["check", "--all-targets", "--keep-going", "--message-format=json", "--target-dir=target/bare"], { cwd, stdio: "ignore" });
      } catch (error) {
        if (error.status !== 101) throw error; // 101 is for a crate with errors.
      }
    },
  },
};

/**
 * A project of `size` source files, of which `users` call `area`, `uses` times each.
 * @returns {Project}
 */
export function generate(language, { size, users = 10, uses = 1 }) {
  const { server, command, manifests, core, user, module, addParameter, compile } = LANGUAGES[language];
  const callers = Array.from({ length: users }, (_, id) => user(id, uses));
  const modules = Array.from({ length: Math.max(0, size - users - 1) }, (_, index) => module(Math.floor(index / PER_FOLDER), index + 1, index % PER_FOLDER && index));
  const sources = Object.fromEntries([core, ...callers, ...modules]);
  const cwd = scratch({ ...manifests(Object.keys(sources)), ...sources });
  return { cwd, server, command, core: core[0], user: callers[0][0], users, modules: modules.map(([file]) => file), addParameter, compile: compile && (() => compile(cwd)) };
}
