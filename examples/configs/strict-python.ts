// Change how a built-in server behaves. Objects merge, so only the difference is written.
import { defineConfig } from "pi-lspconfig";

export default defineConfig({
  servers: {
    pyright: { settings: { python: { analysis: { typeCheckingMode: "strict" } } } },
  },
  // Of the installed servers for a file, the highest priority answers. This leaves pyright.
  disabledServers: ["basedpyright"],
  // Not reported, though servers still read them.
  exclude: ["**/migrations/**", "**/*_pb2.py"],
});
