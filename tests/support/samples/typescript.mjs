import path from "node:path";
import { REPO } from "../scratch.mjs";

export const compilerOptions = { strict: true, target: "es2022", module: "esnext", moduleResolution: "bundler", types: [], lib: ["es2022"], skipLibCheck: true };
export const TSC = [process.execPath, path.join(REPO, "node_modules/typescript/bin/tsc")];

export const typescript = {
  files: {
    "package.json": { name: "sample", private: true },
    "tsconfig.json": { compilerOptions: { ...compilerOptions, noEmit: true }, include: ["src"] },
    "src/shapes.ts": `export interface Shape {
  size(): number;
}

export class Square implements Shape {
  size(): number {
    return 1;
  }
}

/** The size of a rectangle. */
export function area(width: number, height: number): number {
  return width * height;
}

export function label() {
  return "shape";
}
`,
    "src/direct.ts": `import { area, Square } from "./shapes";

export function report(): number {
  const tile = new Square();
  return "😀é".length + area(tile.size(), 2);
}
`,
    "src/inner.ts": 'export * from "./shapes";\n',
    "src/outer.ts": 'export { area } from "./inner";\n',
    "src/deep.ts": 'import { area } from "./outer";\n\nexport const room = area(3, 4);\n',
    "src/middle.ts": 'import { label } from "./shapes";\n\nexport const caption = () => label();\n',
    "src/far.ts": 'import { caption } from "./middle";\n\nexport const shout = caption().toUpperCase();\n',
    "src/decoy.ts": '// area is only mentioned here.\nexport const atlas = { area: "Europe" };\n',
  },
  compile: [...TSC, "-p", "."],
  names: { area: "area", surface: "surface", report: "report" },
  lib: "src/shapes.ts",
  direct: "src/direct.ts",
  deep: "src/deep.ts",
  far: "src/far.ts",
  decoy: "src/decoy.ts",
  users: ["src/deep.ts", "src/direct.ts", "src/outer.ts", "src/shapes.ts"],
  importers: ["src/direct.ts", "src/middle.ts"],
  addParameter: ["height: number)", "height: number, depth: number)"],
  retypeLabel: ['"shape"', "42"],
  addOldError: ["return 1;", "return oldMistake;"],
  move: { path: "src/shapes.ts", newName: "src/geometry/figures.ts" },
  missingImport: ["{ area, Square }", "{ area }"],
  unusedImport: { edit: ["import {", 'import { atlas } from "./decoy";\nimport {'], name: "atlas" },
};
