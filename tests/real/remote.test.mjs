// A change that can reach much code: the report waits for the files that use what changed, and the others follow.
import assert from "node:assert/strict";
import { it } from "node:test";
import { assertOmits, assertSays, reportOf } from "../support/expect.mjs";
import { withServer } from "../support/real.mjs";
import { until } from "../support/wait.mjs";

const bystanders = (file, text) => Object.fromEntries(Array.from({ length: 60 }, (_, id) => [file(id), text]));

/** In each, `user` names what changes. `zfar` breaks through a narrowed union, or a protocol of the standard library. */
const PROJECTS = {
  tsc: {
    files: {
      "tsconfig.json": { compilerOptions: { strict: true, noEmit: true, module: "preserve", lib: ["es2022"], types: [] } },
      "box.ts": "const either: string | number = 1;\nexport const copy = either;\nexport const size = 1;\n",
      "user.ts": 'import { size } from "./box";\nsize.toFixed();\n',
      "zfar.ts": 'import { copy } from "./box";\ncopy.toFixed();\n',
      ...bystanders((id) => `other${id}.ts`, `import { copy } from "./box";\n${"copy.toString();\n".repeat(300)}`),
    },
    edit: ["box.ts", "1;\nexport const copy = either;\nexport const size = 1", '"1";\nexport const copy = either;\nexport const size = "1"'],
  },
  pyright: {
    files: {
      "pyrightconfig.json": {},
      "box.py": "class Box:\n    def write(self, text: str) -> None: ...\n",
      "user.py": 'from box import Box\nBox().write("")\n',
      "zfar.py": "from box import Box\nprint(file=Box())\n",
      ...bystanders((id) => `other${id}.py`, `from box import Box\n${"box = Box()\n".repeat(300)}`),
    },
    edit: ["box.py", "text: str", "text: int"],
  },
};

for (const [id, { files, edit }] of Object.entries(PROJECTS)) {
  it(`${id}: an error in an unlikely file is told too, and no report counts it once it is cured`, () =>
    withServer(id, { files }, async (pi) => {
      let told = reportOf(await pi.edit(...edit));
      assertSays(told, "user.");
      assertOmits(told, "not checked");
      if (!told.includes("zfar.")) assert.match(told, /; \d+ more, unlikely to be affected, to follow\)/);
      await until("the far file's error is told", async () => (told += (await pi.bash("true")).text).includes("zfar."));
      assertOmits(told, "may predate");

      const [file, from, to] = edit;
      const fixed = reportOf(await pi.edit(file, to, from));
      assertSays(fixed, "no new errors");
      assertOmits(fixed, "from before");
    }));
}
