// `pi install npm:pi-lspconfig`, with the tarballs that `npm run pack` left in dist/.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { platformPackage } from "../../ts/native.ts";
import { assertSays } from "../support/expect.mjs";
import { REPO } from "../support/scratch.mjs";
import { until } from "../support/wait.mjs";
import { Registry } from "./registry.mjs";
import { MANIFEST, User, assertFindsDefinition, assertOff, assertWorks, located, skip } from "./user.mjs";

const [ROOT, PLATFORM] = [MANIFEST.name, platformPackage()].map((name) => path.join(REPO, "dist", `${name}-${MANIFEST.version}.tgz`));
const SOURCE = "npm:pi-lspconfig";

const unpack = (tarball, file) => execFileSync("tar", ["-xzOf", tarball, `package/${file}`], { maxBuffer: Infinity });

describe("the tarballs", { skip }, () => {
  it("hold what the manifest points at, and no tests, sources or build output", () => {
    const files = execFileSync("tar", ["-tzf", ROOT], { encoding: "utf8" }).trim().split("\n").map((file) => file.replace("package/", ""));
    const tops = ["CHANGELOG.md", "LICENSE", "README.md", "docs", "examples", "index.d.ts", "package.json", "testing", "ts"];
    assert.deepEqual(new Set(files.map((file) => file.split("/")[0])), new Set(tops));
    assert.deepEqual(files.filter((file) => /\.test\.|\.node$|\.tgz$|node_modules/.test(file)), []);

    const { exports, bin, pi, scripts, optionalDependencies } = JSON.parse(unpack(ROOT, "package.json"));
    const targets = [exports, bin, pi].flatMap((entry) => JSON.stringify(entry).match(/(?<=[:[]")[^"]+/g));
    assert.deepEqual(targets.filter((target) => !files.includes(path.posix.normalize(target))), []);
    assert.equal(scripts, undefined);
    assert.deepEqual(Object.keys(optionalDependencies), fs.readdirSync(path.join(REPO, "npm")).map((platform) => `pi-lspconfig-${platform}`));
  });

  it("hold a stripped addon that needs no more than glibc 2.28", { skip: !PLATFORM.includes("-gnu-") }, () => {
    const addon = unpack(PLATFORM, "pi-lspconfig.node").toString("latin1");
    const minors = addon.match(/(?<=\bGLIBC_2\.)\d+/g).map(Number);
    assert.ok(Math.max(...minors) <= 28, `it needs glibc 2.${Math.max(...minors)}`);
    assert.ok(!addon.includes(".symtab"), "it has a symbol table");
  });
});

describe("an install from npm", { skip }, () => {
  const registry = new Registry();
  before(async () => {
    await registry.start();
    registry.publishDependencies(MANIFEST);
    for (const tarball of [ROOT, PLATFORM]) registry.publish(tarball);
  });
  after(() => registry.stop());

  const newUser = ({ url }) => new User({ npm_config_registry: url, npm_config_ignore_scripts: "true" });
  async function installed(env) {
    const user = newUser(registry);
    await user.pi(["install", SOURCE], { env });
    return user;
  }

  describe("with no Rust, no language server and no install script", () => {
    let user;
    before(async () => (user = await installed()));

    it("finds a definition and reports a breaking edit", () => user.withPi(assertWorks));

    it("does so under Bun with no Node, and keeps its server over a reload", () =>
      user.withPi(
        async (pi) => {
          await assertWorks(pi);
          const pids = () => pi.processes().map(({ pid }) => pid);
          const running = pids();
          assert.notDeepEqual(running, []);
          assert.equal(await pi.reload(), "");
          await assertFindsDefinition(pi);
          assert.deepEqual(pids(), running);
        },
        { runtime: [located("bun")], env: { PATH: "" } },
      ));

    it("has the command line", async () => {
      assertSays(await user.run([path.join(user.npmFolder, "node_modules/.bin/pi-lspconfig"), "doctor", "tsc"]), /^tsc +definition +ok/m);
    });

    it("exports defineConfig, the fake server and the schema", async () => {
      const script = `
        import { defineConfig } from "pi-lspconfig";
        import { fakeServer } from "pi-lspconfig/testing";
        import schema from "pi-lspconfig/schema.json" with { type: "json" };
        console.log(Object.keys(defineConfig(fakeServer().config)).filter((key) => key in schema.properties).join());`;
      assert.equal(await user.run([process.execPath, "--input-type=module", "-e", script], { cwd: user.npmFolder }), "servers,languageIds\n");
    });
  });

  it("says how to get a platform package that was left out, and that advice works", async () => {
    const user = await installed({ npm_config_omit: "optional" });
    await user.withPi((pi) => assertOff(pi, 0, platformPackage(), `pi remove ${SOURCE}`, `pi install ${SOURCE}`));
    for (const command of ["remove", "install"]) await user.pi([command, SOURCE]);
    await user.withPi(assertWorks);
  });

  it("works from the two files alone, before either is published", async (t) => {
    const bare = new Registry();
    await bare.start();
    t.after(() => bare.stop());
    bare.publishDependencies(MANIFEST);
    const user = newUser(bare);
    await user.pi(["install", `npm:${platformPackage()}@file:${PLATFORM}`]);
    await user.pi(["install", `${SOURCE}@file:${ROOT}`]);
    await user.withPi(assertWorks);
  });

  // Last, since it changes what is latest.
  it("is upgraded under a running pi, which goes on, and after a reload asks for a restart", async () => {
    const user = await installed();
    await user.withPi(async (pi) => {
      await assertWorks(pi);
      const version = "999.0.0";
      registry.republish(PLATFORM, () => ({ version }));
      registry.republish(ROOT, () => ({ version, optionalDependencies: { [platformPackage()]: version } }));
      await user.pi(["update", "--extensions"]);
      await assertFindsDefinition(pi);

      const from = pi.mark();
      await pi.reload();
      await assertOff(pi, from, version, MANIFEST.version, "Restart pi");
      await until("the servers that nobody adopts have stopped", () => pi.processes().length === 0, 120_000);
    });
  });
});
