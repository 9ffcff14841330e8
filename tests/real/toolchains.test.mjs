// Which program answers, given what the project and the machine have installed.
import { it } from "node:test";
import { assertAnswer, assertClean, assertStatus } from "../support/expect.mjs";
import { withPi } from "../support/pi.mjs";
import { SERVERS } from "../support/real.mjs";
import { rust } from "../support/samples/rust.mjs";
import { program, scratch } from "../support/scratch.mjs";

const onlyOnPath = (programs) => ({ PATH: scratch({ ...program("node", [process.execPath]), ...programs }, "bin") });

it("TypeScript needs nothing on PATH: the native server answers, and the project's own version 5 once that is installed", () => {
  // TypeScript 5 is not strict unless told to be, and 7 is: the answer shows which one spoke.
  const files = { "tsconfig.json": { compilerOptions: { types: [] } }, "lax.ts": "export const same = (value) => value;\n" };
  return withPi({ files, env: onlyOnPath(), args: ["--approve"] }, async (pi) => {
    const check = () => pi.diagnostics({ path: "lax.ts", severity: "error" });
    assertAnswer(await check(), "implicitly has an 'any' type");
    pi.write(SERVERS["typescript-language-server"].files);
    assertClean(await check());
  });
});

it("a rustup proxy with no component behind it is a missing binary", () => {
  const refusal = [process.execPath, "-e", "console.error('error: Unknown binary in official toolchain'); process.exit(1)", "--"];
  const env = onlyOnPath({ ...program("rustup", refusal), ...program("rust-analyzer", refusal) });
  return withPi({ files: rust.files, env, args: ["--approve"] }, async (pi) => {
    assertStatus(await pi.lsp("hover", { path: rust.lib, symbol: "area" }), "binary_missing", "rustup component add");
  });
});
