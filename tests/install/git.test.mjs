// `pi install git:...`, which builds the checkout's last commit from source.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { it } from "node:test";
import { environment } from "../support/launch.mjs";
import { AGENT_DIR, REPO, scratch, writeFiles } from "../support/scratch.mjs";
import { User, assertWorks, skip } from "./user.mjs";

it("an install from git builds the addon with no development dependency, and works", { skip }, async (t) => {
  const served = scratch({}, "served");
  execFileSync("git", ["clone", "--quiet", "--bare", REPO, path.join(served, "owner/pi-lspconfig")]);
  const daemons = [];
  const server = net.createServer({ pauseOnConnect: true }, (socket) => {
    const daemon = spawn("git", ["daemon", "--inetd", "--export-all", "--log-destination=none", `--base-path=${served}`], { stdio: [socket, socket, "ignore"] });
    daemons.push(once(daemon, "exit").then(() => socket.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => Promise.all([server.close(), ...daemons]));

  const user = new User();
  // Optimising the crate once more would take minutes, and prove nothing about the install.
  writeFiles(user.home, { ".cargo/config.toml": "profile.release.package.pi-lspconfig.opt-level = 0\n" });
  const { CARGO_HOME, RUSTUP_HOME } = environment(user.home);
  await user.pi(["install", `git:git://127.0.0.1:${server.address().port}/owner/pi-lspconfig`], {
    env: {
      PATH: process.env.PATH,
      CARGO_HOME,
      RUSTUP_HOME,
      // The dependencies are compiled there already.
      CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? path.join(REPO, "target"),
      npm_config_userconfig: process.env.npm_config_userconfig ?? path.join(os.homedir(), ".npmrc"),
    },
  });

  const [addon] = fs.globSync(path.join(user.home, AGENT_DIR, "git/**/pi-lspconfig.node"));
  assert.ok(!fs.existsSync(path.join(path.dirname(addon), "node_modules/@napi-rs/cli")));
  await user.withPi(assertWorks);
});
