// Add a server that the catalog does not have. A new id is a new server.
import { defineConfig } from "pi-lspconfig";

export default defineConfig({
  servers: {
    toy: {
      cmd: ["toy-ls", "--stdio"],
      filetypes: ["toy"],
      // Best first: a toy.root far above a file beats a .git beside it.
      rootMarkers: ["toy.root", ".git"],
      // Shown when the binary is missing, and run by /lsp install toy.
      installCommand: "npm install -g toy-ls",
    },
  },
  // An extension, a file name or a glob.
  languageIds: { ".toy": "toy", Toyfile: "toy" },
});
