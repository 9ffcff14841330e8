#!/usr/bin/env node
// Node does not run TypeScript from inside node_modules, so jiti does.
import { createJiti } from "jiti";

await createJiti(import.meta.url).import("./terminal.ts");
