// Compute a server's root and command, where markers and a fixed command are not enough.
import path from "node:path";
import { defineConfig } from "pi-lspconfig";

export default defineConfig({
  servers: {
    clangd: {
      // Each folder at the top of the working directory is a project of its own.
      rootDir(file, { cwd }) {
        const [top = ""] = path.relative(cwd, path.dirname(file)).split(path.sep);
        return path.join(cwd, top);
      },
      cmd: ({ root }) => ["clangd", "--background-index", `--compile-commands-dir=${path.join(root, "out")}`],
    },
  },
});
