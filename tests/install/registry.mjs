// An npm registry on loopback, so that an install takes the same path as one of the published package.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { REPO, scratch } from "../support/scratch.mjs";

export class Registry {
  url;
  /** The releases of each package, oldest first, as `{ manifest, tarball }`. */
  #releases = new Map();
  #server = http.createServer((request, response) => this.#answer(decodeURIComponent(request.url.slice(1)), response));

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}/`;
  }

  stop() {
    this.#server.close();
  }

  /** Publishes a tarball as the latest release of its package. */
  publish(file) {
    const manifest = JSON.parse(execFileSync("tar", ["-xzOf", file, "package/package.json"]));
    this.#releases.set(manifest.name, [...(this.#releases.get(manifest.name) ?? []), { manifest, tarball: fs.readFileSync(file) }]);
  }

  /** Publishes a copy of a tarball, with `change(manifest)` merged over its manifest. */
  republish(file, change) {
    const folder = scratch({}, "package");
    execFileSync("tar", ["-xzf", file, "-C", path.dirname(folder)]);
    const manifest = JSON.parse(fs.readFileSync(path.join(folder, "package.json")));
    fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify({ ...manifest, ...change(manifest) }));
    this.#publishFolder(folder);
  }

  /** Publishes the checkout's copies of what `manifest` depends on, so that no other registry is asked. */
  publishDependencies({ dependencies, optionalDependencies }) {
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      const installed = path.join(REPO, "node_modules", name);
      if (this.#releases.has(name) || !fs.existsSync(installed)) continue;
      const folder = scratch({}, "package");
      fs.cpSync(installed, folder, { recursive: true });
      this.#publishFolder(folder);
      this.publishDependencies(this.#releases.get(name)[0].manifest);
    }
  }

  #publishFolder(folder) {
    execFileSync("tar", ["-czf", "package.tgz", "package"], { cwd: path.dirname(folder) });
    this.publish(`${folder}.tgz`);
  }

  #answer(wanted, response) {
    const [name, index] = wanted.split("/-/");
    const releases = this.#releases.get(name);
    if (!releases) return response.writeHead(404).end();
    if (index) return response.end(releases[parseInt(index)].tarball);
    const versions = releases.map(({ manifest, tarball }, at) => {
      const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
      return [manifest.version, { ...manifest, dist: { tarball: `${this.url}${name}/-/${at}.tgz`, integrity } }];
    });
    const packument = { name, "dist-tags": { latest: versions.at(-1)[0] }, versions: Object.fromEntries(versions) };
    return response.writeHead(200, { "content-type": "application/json", "cache-control": "no-store" }).end(JSON.stringify(packument));
  }
}
