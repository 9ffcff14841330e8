// Each language's own command-line checker, and how to read what it prints.
import path from "node:path";
import { REPO } from "../../tests/support/scratch.mjs";
import { GO_MODULE } from "./corpus.mjs";

/**
 * @typedef {object} Verdict
 * @property {{ file: string, line: number, code?: string, message: string }[]} errors
 * @property {string[]} [unseen] Files that the compiler gave up before reaching.
 */

const inNode = (script) => [process.execPath, path.join(REPO, "node_modules", script)];
const matches = (text, pattern) => [...text.matchAll(pattern)].map(({ groups }) => ({ ...groups, line: Number(groups.line) }));

export const tsc = {
  program: inNode("typescript/bin/tsc"),
  version: "--version",
  args: ["--pretty", "false"],
  read: ({ stdout }) => ({ errors: matches(stdout, /^(?<file>\S+)\((?<line>\d+),\d+\): error (?<code>TS\d+): (?<message>.*(?:\n .*)*)/gm) }),
};

export const pyright = {
  program: inNode("pyright/index.js"),
  version: "--version",
  args: ["--outputjson"],
  read({ stdout, cwd }) {
    const errors = JSON.parse(stdout).generalDiagnostics.filter(({ severity }) => severity === "error");
    return { errors: errors.map(({ file, range, rule, message }) => ({ file: path.relative(cwd, file), line: range.start.line + 1, code: rule, message })) };
  },
};

export const go = {
  program: ["go"],
  version: "version",
  args: ["build", "-trimpath", "-gcflags=-e", "./..."],
  read({ stderr, files }) {
    const errors = matches(stderr, /^(?<file>\S+\.go):(?<line>\d+):\d+: (?<message>.*)/gm);
    return { errors, unseen: importersOf(errors.map(({ file }) => path.dirname(file)), files) };
  },
};

/** The files of the packages that import these, at any depth. go builds none of them, though gopls checks them. */
function importersOf(failed, files) {
  const reached = new Set(failed);
  const importers = new Set();
  for (const name of reached) {
    for (const [file, text] of Object.entries(files)) {
      if (!text.includes(`"${GO_MODULE}/${name}"`)) continue;
      reached.add(path.dirname(file));
      importers.add(path.dirname(file));
    }
  }
  return Object.keys(files).filter((file) => importers.has(path.dirname(file)));
}

export const cargo = {
  program: ["cargo"],
  version: "--version",
  args: ["check", "--all-targets", "--keep-going", "--message-format=json"],
  read({ stdout }) {
    const messages = stdout.split("\n").filter(Boolean).flatMap((line) => JSON.parse(line).message ?? []);
    // The library and its tests are built apart, so most errors come twice.
    const errors = new Map(messages.filter(({ level }) => level === "error").flatMap(({ spans, code, message }) => {
      let span = spans.find(({ is_primary }) => is_primary);
      while (span?.expansion && !span.file_name.startsWith("src/")) span = span.expansion.span;
      if (!span) return [];
      return [[`${span.file_name}:${span.byte_start}:${message}`, { file: span.file_name, line: span.line_start, code: code?.code, message }]];
    }));
    return { errors: [...errors.values()] };
  },
};
