// For unattended runs: be thorough, and do not stop on a broken project.
import { defineConfig } from "pi-lspconfig";

export default defineConfig({
  // Start servers with the session, not at the first file read.
  autoStart: "eager",
  feedback: {
    // Check every file after an edit, not only those that depend on it.
    scope: "workspace",
    // How long an edit may wait for its report. What is later comes with a later result.
    waitMs: 10_000,
    // If the run is about to end with errors that it brought, continue it, at most twice a prompt.
    atEnd: "autofix",
    autofixBudget: 2,
  },
});
