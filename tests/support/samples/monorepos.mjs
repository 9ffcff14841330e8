// Monorepos in which `core` declares `area`, and the packages `one` and `two` call it.
import { symlink } from "../scratch.mjs";
import { go } from "./go.mjs";
import { manifest, rust } from "./rust.mjs";
import { TSC, compilerOptions } from "./typescript.mjs";

const APPS = ["one", "two"];
const forApps = (filesOf) => Object.assign({}, ...APPS.map(filesOf));

/** With project references nothing is built, so `types` names a file that does not exist yet. */
export function npmWorkspaces({ references }) {
  const options = { ...compilerOptions, ...(references ? { composite: true, declarationMap: true, rootDir: "src", outDir: "dist" } : { noEmit: true }) };
  const tsconfig = (uses) => ({ compilerOptions: options, include: ["src"], references: references ? uses : undefined });
  return {
    files: {
      "package.json": { private: true, workspaces: ["packages/*"] },
      "node_modules/@sample/core": symlink("../../packages/core"),
      "packages/core/package.json": { name: "@sample/core", types: references ? "dist/index.d.ts" : "src/index.ts" },
      "packages/core/tsconfig.json": tsconfig([]),
      "packages/core/src/index.ts": "export function area(width: number, height: number): number {\n  return width * height;\n}\n",
      ...forApps((app) => ({
        [`packages/${app}/package.json`]: { name: app, dependencies: { "@sample/core": "*" } },
        [`packages/${app}/tsconfig.json`]: tsconfig([{ path: "../core" }]),
        [`packages/${app}/src/main.ts`]: 'import { area } from "@sample/core";\n\nexport const room = area(3, 4);\n',
      })),
    },
    symbol: "area",
    users: ["packages/core/src/index.ts", ...APPS.map((app) => `packages/${app}/src/main.ts`)],
    compile: [...TSC, "-b", ...APPS.map((app) => `packages/${app}`)],
  };
}

export const goWork = {
  files: {
    "go.work": "go 1.22\n\nuse (\n\t./core\n\t./one\n\t./two\n)\n",
    "core/go.mod": "module sample/core\n\ngo 1.22\n",
    "core/core.go": "package core\n\nfunc Area(width int, height int) int {\n\treturn width * height\n}\n",
    ...forApps((app) => ({
      [`${app}/go.mod`]: `module sample/${app}\n\ngo 1.22\n`,
      [`${app}/room.go`]: `package ${app}\n\nimport "sample/core"\n\nvar Room = core.Area(3, 4)\n`,
    })),
  },
  symbol: go.names.area,
  users: ["core/core.go", ...APPS.map((app) => `${app}/room.go`)],
  compile: ["go", "build", ...APPS.map((app) => `./${app}`)],
};

export const cargoWorkspace = {
  files: {
    "Cargo.toml": '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\n',
    "crates/core/Cargo.toml": manifest("sample_core"),
    "crates/core/src/lib.rs": "pub fn area(width: usize, height: usize) -> usize {\n    width * height\n}\n",
    ...forApps((app) => ({
      [`crates/${app}/Cargo.toml`]: manifest(app, '[dependencies]\nsample_core = { path = "../core" }\n'),
      [`crates/${app}/src/lib.rs`]: "pub fn room() -> usize {\n    sample_core::area(3, 4)\n}\n",
    })),
  },
  symbol: rust.names.area,
  users: ["core", ...APPS].map((name) => `crates/${name}/src/lib.rs`),
  compile: rust.compile,
};
