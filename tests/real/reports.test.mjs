// What users of similar tools report, most common first: one test for each kind.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { assertAnswer, assertClean, assertNoNewErrors, assertOmits, assertSays, assertStatus, filesOf, places, reportOf } from "../support/expect.mjs";
import { SERVERS, assertCompiles, change, withServer } from "../support/real.mjs";
import { npmWorkspaces } from "../support/samples/monorepos.mjs";
import { python } from "../support/samples/python.mjs";
import { rust } from "../support/samples/rust.mjs";
import { compilerOptions, typescript } from "../support/samples/typescript.mjs";
import { program, scratch } from "../support/scratch.mjs";
import { APPLE, FILES, range, textEdit, withToy } from "../support/toy.mjs";
import { until } from "../support/wait.mjs";

const POSIX = process.platform !== "win32";
const AREA = { path: typescript.lib, symbol: "area" };
const GIT = "git -c user.name=Test -c user.email=test@example.invalid -c commit.gpgsign=false";
const COMMIT_ALL = `git init -q && echo node_modules > .gitignore && git add . && ${GIT} commit -qm start`;

const times = (length, entry) => Object.fromEntries(Array.from({ length }, (_, index) => entry(index)));
const under = (folder, files) => Object.fromEntries(Object.entries(files).map(([file, content]) => [`${folder}/${file}`, content]));
const nativeServer = (pi) => pi.processes().filter(({ command }) => command.includes("--lsp") && !/^(\S*\/)?sh /.test(command));

describe("1. diagnostics describe the text before the edit, or an error outlives its fix", () => {
  for (const id of ["tsc", "typescript-language-server", "vtsls"]) {
    const { files, users: [core, app] } = npmWorkspaces({ references: true });
    it(`not with ${id}, across project references, with no pause`, () =>
      withServer(id, { files }, async (pi) => {
        for (let round = 0; round < 5; round++) {
          change(pi, core, typescript.addParameter);
          assert.deepEqual(filesOf(await pi.diagnostics({ path: app })), [app]);
          change(pi, core, typescript.addParameter.toReversed());
          assertClean(await pi.diagnostics({ path: app }));
        }
      }));
  }
});

it("2. an installed server that does not start says why, in the result and in the status", async () => {
  const broken = program("node_modules/.bin/pyright-langserver", [process.execPath, "-e", "console.error('needs a newer runtime'); process.exit(9)", "--"]);
  await withServer("pyright", { files: { ...python.files, ...broken } }, async (pi) => {
    assertStatus(await pi.lsp("hover", { path: python.lib, symbol: "area" }), "crashed", "pyright", "needs a newer runtime", /\b9\b/);
    assertSays(await pi.command("/lsp-status"), "needs a newer runtime");
  });
});

describe("3. references are silently incomplete when asked too early", () => {
  const CALLERS = 150;
  const callers = new Map([
    [typescript, times(CALLERS, (index) => [`src/many/c${index}.ts`, `import { area } from "../shapes";\nexport const c${index} = area(1, 2);\n`])],
    [python, times(CALLERS, (index) => [`sample/many/c${index}.py`, `from sample.shapes import area\nc${index} = area(1, 2)\n`])],
  ]);
  for (const [id, { sample, skip }] of Object.entries(SERVERS).filter(([, server]) => callers.has(server.sample))) {
    it(`not with ${id}`, { skip }, () =>
      withServer(id, { files: { ...sample.files, ...callers.get(sample) } }, async (pi) => {
        const result = await pi.lsp("references", { path: sample.lib, symbol: "area", maxResults: 1000 });
        assert.equal(filesOf(result).length, CALLERS + sample.users.length);
      }));
  }
});

it("4. no noise: not old errors, another project's errors, or unused-variable hints", () => {
  const files = {
    ...typescript.files,
    "src/legacy.ts": `import { area } from "./shapes";\n${Array.from({ length: 2000 }, (_, index) => `area(oldMistake${index}, 1);\n`).join("")}`,
    "other/tsconfig.json": { compilerOptions },
    "other/broken.ts": "export const area: number = theirMistake;\n",
  };
  return withServer("tsc", { files }, async (pi) => {
    assertNoNewErrors(await pi.edit("src/legacy.ts", "import {", "\n\nimport {"));
    assertNoNewErrors(await pi.edit(typescript.lib, "height: number): number {", "height: number, scale = 1): number {\n  const soonUsed = 2;"));
    assertClean(await pi.diagnostics({ path: typescript.lib }));
  });
});

describe("5. the root is right", () => {
  it("for a project in a subfolder", () =>
    withServer("basedpyright", { files: { ".git/HEAD": "ref: refs/heads/main\n", ...under("services/api", python.files) } }, async (pi) => {
      assertClean(await pi.diagnostics({ path: "services/api", severity: "error" }));
      const result = await pi.lsp("references", { path: `services/api/${python.lib}`, symbol: "area" });
      assert.deepEqual(filesOf(result), python.users.map((file) => `services/api/${file}`));
    }));

  it("for a git worktree inside the repository", () =>
    withServer("tsc", {}, async (pi) => {
      assert.equal((await pi.bash(`${COMMIT_ALL} && git worktree add -q trees/topic`)).isError, false);
      const inTree = await pi.lsp("references", { ...AREA, path: `trees/topic/${typescript.lib}` });
      assert.deepEqual(filesOf(inTree), typescript.users.map((file) => `trees/topic/${file}`));
      assert.deepEqual(filesOf(await pi.lsp("references", AREA)), typescript.users);
    }));

  for (const id of ["pyright", "basedpyright", "ty"]) {
    it(`for a virtual environment above the package, with ${id}`, { skip: SERVERS[id].skip || (!POSIX && "needs python3") }, () =>
      withServer(id, { files: { ...under("packages/api", python.files), "packages/api/sample/app.py": "from installed import gift\n\nprint(gift)\n" } }, async (pi) => {
        assertCompiles(pi, ["python3", "-m", "venv", "--without-pip", ".venv"]);
        const [site] = fs.globSync(".venv/lib/*/site-packages", { cwd: pi.cwd });
        pi.write({ [`${site}/installed.py`]: "gift = 1\n" });
        assertClean(await pi.diagnostics({ path: "packages/api/sample/app.py", severity: "error" }));
        assert.deepEqual(filesOf(await pi.lsp("definition", { path: "packages/api/sample/app.py", symbol: "gift" })), [`${site}/installed.py`]);
      }));
  }
});

describe("6. the server hears of sed, git mv, git checkout, and a module created after its import", () => {
  const LATE = new Map([
    [typescript, { importer: "src/early.ts", text: 'import { late } from "./late";\nexport default late;\n', module: "src/late.ts", source: "export const late = 1;\n" }],
    [python, { importer: "sample/early.py", text: "from sample.late import late\n\nprint(late)\n", module: "sample/late.py", source: "late = 1\n" }],
  ]);
  for (const [id, { sample, skip }] of Object.entries(SERVERS).filter(([, server]) => LATE.has(server.sample))) {
    const { lib, direct, deep, users, addParameter } = sample;
    const { importer, text, module, source } = LATE.get(sample);
    it(`with ${id}`, { skip }, () =>
      withServer(id, { config: { feedback: { afterEdit: false } } }, async (pi) => {
        const errorsIn = async (file) => filesOf(await pi.diagnostics({ path: file, severity: "error" }));
        await pi.bash(COMMIT_ALL);
        assert.deepEqual(await errorsIn(direct), []);

        await pi.bash(`sed -i.bak 's/${addParameter[0]}/${addParameter[1]}/' ${lib}`);
        assert.deepEqual(await errorsIn(direct), [direct]);
        await pi.bash(`git checkout -q -- ${lib}`);
        assert.deepEqual(await errorsIn(direct), []);

        const moved = deep.replace("deep", "deeper");
        await pi.bash(`git mv ${deep} ${moved}`);
        assert.deepEqual(filesOf(await pi.lsp("references", { path: lib, symbol: "area" })), users.with(users.indexOf(deep), moved));

        await pi.call("write", { path: importer, content: text });
        assert.deepEqual(await errorsIn(importer), [importer]);
        pi.write({ [module]: source });
        assert.deepEqual(await errorsIn(importer), []);
      }));
  }
});

describe("7. no orphans, duplicates, exhausted descriptors or held locks", () => {
  it("one server serves parallel calls and reloads, and dies with its children when pi is killed", () =>
    withServer("typescript-language-server", {}, async (pi) => {
      const servers = () => pi.processes().filter(({ command }) => /tsserver\.js/.test(command)).map(({ pid }) => pid);
      await pi.batch(...typescript.users.flatMap((file) => [["read", { path: file }], ["lsp", { operation: "hover", path: file, symbol: "area" }]]));
      const before = servers();
      assert.equal(before.length, 1);
      await pi.reload();
      assertAnswer(await pi.lsp("hover", AREA));
      assert.deepEqual(servers(), before);
      await pi.stop({ signal: "SIGKILL" });
    }));

  it("a large node_modules is not watched", { skip: process.platform !== "linux" && "counts inotify watches" }, () => {
    const files = { ...typescript.files, ...times(2000, (index) => [`node_modules/dep${index % 50}/lib${index}/index.js`, ""]) };
    return withServer("tsc", { files, runtime: ["sh", "-c", 'ulimit -n 256; exec "$0" "$@"', process.execPath] }, async (pi) => {
      assertSays(reportOf(await pi.edit(typescript.lib, ...typescript.addParameter)), typescript.direct);
      const descriptors = fs.globSync(`/proc/${pi.child.pid}/fdinfo/*`);
      const watches = spawnSync("cat", descriptors, { encoding: "utf8" }).stdout.match(/^inotify wd:/gm) ?? [];
      assert.ok(watches.length < 50, `${watches.length} watches`);
    });
  });

  it("checks stay out of the user's own cargo folder, whose lock they would hold", { skip: SERVERS["rust-analyzer"].skip }, () =>
    withServer("rust-analyzer", {}, async (pi) => {
      assertSays(reportOf(await pi.edit(rust.lib, ...rust.addParameter)), rust.direct);
      assert.equal(pi.exists("target/debug"), false);
    }));
});

describe("8. Windows: what can be shown on any system", () => {
  it("a server starts through npm's kind of shim, in a folder whose name a URI must escape", () =>
    withServer("vtsls", { cwd: scratch({ ...SERVERS.vtsls.files, ...typescript.files }, "My Projects (é) @2") }, async (pi) => {
      assert.deepEqual(filesOf(await pi.lsp("references", AREA)), typescript.users);
    }));

  it(
    "a URI that the server respells is the same file",
    withToy({ files: { "@scope/a+b.toy": "apple\n" } }, async ({ pi, server }) => {
      const plain = pathToFileURL(pi.path("@scope/a+b.toy")).href;
      const escaped = plain.replace("@", "%40").replace("+", "%2b").replace(/^file:\/\/\/([A-Z]):/, (_, drive) => `file:///${drive.toLowerCase()}%3A`);
      const spellings = [plain, escaped, plain.replace("file:///", "file:/"), plain.replace("file:///", "file://localhost/")];
      server.react({
        "textDocument/references": { result: spellings.map((uri) => ({ uri, range: range(0, 0, 5) })) },
        "textDocument/rename": { result: { changes: { [escaped]: [textEdit(0, 0, 5, "fig")] } } },
      });
      assert.deepEqual(places(await pi.lsp("references", APPLE)), ["@scope/a+b.toy:1:1"]);
      assertAnswer(await pi.lsp("rename", { ...APPLE, newName: "fig", apply: true }));
      assert.equal(pi.read("@scope/a+b.toy"), "fig\n");
    }),
  );
});

/** Runs `body` while the native TypeScript server is frozen, as an overloaded one would seem. */
async function whileFrozen(pi, body) {
  const pids = nativeServer(pi).map(({ pid }) => pid);
  assert.ok(pids.length > 0);
  for (const pid of pids) process.kill(pid, "SIGSTOP");
  try {
    await body();
  } finally {
    for (const { pid } of nativeServer(pi)) process.kill(pid, "SIGCONT");
  }
}

it("9. a timeout is never shown as clean", { skip: !POSIX && "needs SIGSTOP" }, () =>
  withServer("tsc", { config: { feedback: { waitMs: 300 } } }, async (pi) => {
    assertClean(await pi.diagnostics({ path: typescript.lib }));
    await whileFrozen(pi, async () => {
      const report = reportOf(await pi.edit(typescript.lib, "width * height", "width * frozenMistake"));
      assertSays(report, /not checked/i);
      const { text } = assertStatus(await pi.diagnostics({ path: typescript.lib, timeoutMs: 300 }), "timeout");
      assertOmits(report + text, /no (new )?errors/i);
    });
    assertAnswer(await pi.diagnostics({ path: typescript.lib }), "frozenMistake");
  }));

it("10. a hang ends, and no failure disables a server for good", { skip: !POSIX && "needs SIGSTOP" }, () =>
  withServer("tsc", { config: { defaults: { requestTimeoutMs: 4000 } } }, async (pi) => {
    const recovered = () => until("it answers again", async () => (await pi.lsp("references", AREA)).details.status === "success");
    await recovered();
    await whileFrozen(pi, async () => assertStatus(await pi.lsp("references", AREA), "timeout"));
    for (let kills = 0; kills < 2; kills++) {
      await recovered();
      process.kill(nativeServer(pi).at(-1).pid, "SIGKILL");
    }
    await recovered();
    assert.deepEqual(filesOf(await pi.lsp("references", AREA)), typescript.users);
  }));

describe("11. the model needs no column, and is never handed a position on the keyword", () => {
  for (const id of ["tsc", "typescript-language-server", "pyright"]) {
    const { lib, direct } = SERVERS[id].sample;
    it(`with ${id}`, () =>
      withServer(id, {}, async (pi) => {
        assertAnswer(await pi.lsp("hover", { path: direct, line: id === "pyright" ? 6 : 5, symbol: "area" }), "The size of a rectangle");
        const { results } = await pi.run([
          ["lsp", { operation: "documentSymbol", path: lib }],
          ["lsp", { operation: "workspaceSymbol", query: "Square" }],
          ["lsp", { operation: "incomingCalls", path: lib, symbol: "area", within: direct }],
        ]);
        for (const { path: file, line, character } of results.flatMap((result) => assertAnswer(result).details.locations)) {
          const rest = Array.from(pi.read(file).split("\n")[line - 1]).slice(character - 1).join("");
          assert.match(rest, /^(?!(export|function|class|interface|def|const|import|from)\b)\w/, `${file}:${line}:${character}`);
        }
      }));
  }
});

describe("12. renames", () => {
  for (const id of ["tsc", "vtsls", "basedpyright"]) {
    const { sample } = SERVERS[id];
    it(`are planned on current text, and keep mixed line ends, with ${id}`, () =>
      withServer(id, {}, async (pi) => {
        const rename = { path: sample.lib, symbol: "area", newName: "surface" };
        assertAnswer(await pi.lsp("rename", rename));
        const [shifted, marked] = [`\r\n\n${sample.files[sample.direct].replace("\n", "\r\n")}`, `\uFEFF${sample.files[sample.deep]}`];
        pi.write({ [sample.direct]: shifted, [sample.deep]: marked });
        assertAnswer(await pi.lsp("rename", { ...rename, apply: true }));
        assert.deepEqual([pi.read(sample.direct), pi.read(sample.deep)], [shifted, marked].map((text) => text.replaceAll("area", "surface")));
      }));
  }

  it(
    "apply a duplicate edit once, and two inserts at one place in order",
    withToy({}, async ({ pi, server }) => {
      const edits = [textEdit(0, 4, 9, "fig"), textEdit(0, 4, 9, "fig"), textEdit(0, 0, 0, "second\n"), textEdit(0, 0, 0, "first\n")];
      server.react({ "textDocument/rename": { result: { changes: { [pathToFileURL(path.join(pi.cwd, "fruit.toy")).href]: edits } } } });
      assertAnswer(await pi.lsp("rename", { ...APPLE, newName: "fig", apply: true }));
      assert.equal(pi.read("fruit.toy"), `second\nfirst\n${FILES["fruit.toy"].replace("apple", "fig")}`);
    }),
  );
});
