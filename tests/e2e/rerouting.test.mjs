// A route to a running server is kept, but never past something that changes it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { fakeServer } from "../../testing/index.mjs";
import { program, scratch } from "../support/scratch.mjs";
import { withToy } from "../support/toy.mjs";

const FILE = "part/x.toy";
const files = { [FILE]: "def kiwi\n", "part/mark.toy": "def plain\n" };

/** Asks often enough for the route to be kept, and gives the root and the server. */
async function routeOf(pi) {
  const ask = () => pi.lsp("capabilities", { path: FILE });
  const routes = [await ask(), await ask(), await ask()].map(({ details }) => `${details.servers} in ${details.payload.root}`);
  assert.equal(new Set(routes).size, 1, routes.join(", "));
  return routes[0];
}

it(
  "a marker that an editor makes, deletes or rewrites moves the root",
  withToy({ files, spec: { rootMarkers: [{ file: "mark.toy", containing: "top" }, "toy.root"] } }, async ({ pi }) => {
    assert.equal(await routeOf(pi), "toy in .");
    pi.write({ "part/toy.root": "" });
    assert.equal(await routeOf(pi), "toy in part");
    fs.rmSync(pi.path("part/toy.root"));
    assert.equal(await routeOf(pi), "toy in .");
    pi.write({ "part/mark.toy": "def top\n" });
    assert.equal(await routeOf(pi), "toy in part");
  }),
);

it("a better server that a shell command installs outside the project takes over", () => {
  const [better, folder] = [fakeServer().spec, scratch({}, "bin")];
  const source = scratch(program("better-ls", better.cmd), "download");
  const config = { servers: { better: { ...better, cmd: ["better-ls"], priority: 200 } } };
  return withToy({ files, config, env: { PATH: [folder, process.env.PATH].join(path.delimiter) } }, async ({ pi }) => {
    assert.equal(await routeOf(pi), "toy in .");
    await pi.bash(`cp ${JSON.stringify(source)}/* ${JSON.stringify(folder)}`);
    assert.equal(await routeOf(pi), "better in .");
  })();
});
