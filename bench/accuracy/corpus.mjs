// Real projects, fetched once with each ecosystem's own client and kept outside the checkout.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { scratch } from "../../tests/support/scratch.mjs";

export const CACHE = process.env.PI_LSP_BENCH_CACHE ?? path.join(os.homedir(), ".cache/pi-lspconfig-bench");

export const GO_MODULE = "example.com/images";
const GO_PACKAGES = [
  "image", "image/color", "image/draw", "image/gif", "image/internal/imageutil", "image/jpeg", "image/png", "image/color/palette",
  "compress/flate", "compress/gzip", "compress/lzw", "compress/zlib", "internal/byteorder",
];

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

/** The text of each file under `folder` that matches `glob`, by its path from there. */
export function readFiles(folder, glob) {
  const files = fs.globSync(glob, { cwd: folder, exclude: ["target"] }).sort();
  return Object.fromEntries(files.map((file) => [file.replaceAll(path.sep, "/"), fs.readFileSync(path.join(folder, file), "utf8")]));
}

/** The JSON value that `make` gave for this `name`, now or in an earlier run. */
export async function cached(name, make) {
  const file = path.join(CACHE, `${name}.json`);
  if (fs.existsSync(file)) return JSON.parse(fs.readFileSync(file, "utf8"));
  const value = await make();
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify(value));
  fs.renameSync(`${file}.${process.pid}`, file);
  return value;
}

export async function rxjs() {
  const sources = await cached("rxjs-7.8.2", () => {
    const folder = scratch();
    run(folder, "tar", "xzf", run(folder, "npm", "pack", "--silent", "rxjs@7.8.2"));
    return readFiles(path.join(folder, "package"), "src/**/*.ts");
  });
  const compilerOptions = { strict: true, noEmit: true, target: "es2022", module: "preserve", lib: ["esnext", "dom"], types: [] };
  return { ...sources, "tsconfig.json": JSON.stringify({ compilerOptions, include: ["src"] }) };
}

export async function markdownIt() {
  const sources = await cached("markdown-it-py-3.0.0", () => {
    const folder = scratch();
    run(folder, "python3", "-m", "pip", "install", "-q", "--disable-pip-version-check", "--no-deps", "--target=.", "markdown-it-py==3.0.0", "mdurl==0.1.2");
    return readFiles(folder, "{markdown_it,mdurl}/**/*.py");
  });
  return { ...sources, "pyrightconfig.json": JSON.stringify({ pythonVersion: "3.11" }) };
}

/** Packages of the installed Go's standard library, made to import each other as one module. */
export function goImages() {
  const sources = readFiles(path.join(run(".", "go", "env", "GOROOT"), "src"), `{${GO_PACKAGES.join(",")}}/*.go`);
  const isBuilt = ([file, text]) => !file.endsWith("_test.go") && !text.includes("//go:build ignore");
  const adopt = (text) => text.replace(/(?<=^(?:\t|import ))"([\w/]+)"$/gm, (whole, name) => (GO_PACKAGES.includes(name) ? `"${GO_MODULE}/${name}"` : whole));
  const files = Object.entries(sources).filter(isBuilt).map(([file, text]) => [file, adopt(text)]);
  return { ...Object.fromEntries(files), "go.mod": `module ${GO_MODULE}\n\ngo ${/\d+\.\d+/.exec(run(".", "go", "env", "GOVERSION"))[0]}\n` };
}

export async function regexLite() {
  const manifest = (name, rest) => `[package]\nname = "${name}"\nversion = "0.0.0"\nedition = "2021"\n\n${rest}\n`;
  const sources = await cached("regex-lite-0.1.6", () => {
    const folder = scratch({ "Cargo.toml": manifest("fetch", '[dependencies]\nregex-lite = "=0.1.6"'), "src/lib.rs": "" });
    run(folder, "cargo", "vendor", "--quiet", "--respect-source-config");
    return readFiles(path.join(folder, "vendor/regex-lite"), "src/**/*.rs");
  });
  // Its own manifest names dependencies that only its integration tests need.
  return { ...sources, "Cargo.toml": manifest("regex-lite", '[features]\ndefault = ["std", "string"]\nstd = []\nstring = []'), ".gitignore": "/target\n" };
}
