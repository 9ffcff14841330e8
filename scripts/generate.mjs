// Writes the files that come from the built addon, or only the named ones: node scripts/generate.mjs [FILE...]
import fs from "node:fs";
import { loadNative } from "../ts/native.ts";
import { configTypes } from "./generate/config-types.mjs";
import { jsonSchema, layerSchema } from "./generate/config-schema.mjs";
import { languagesPage } from "./generate/languages.mjs";
import { fail, inRoot } from "./shell.mjs";

const native = loadNative();
const catalog = native.catalog();
const schema = layerSchema(native.configSchema(), catalog);

const files = {
  "docs/languages.md": languagesPage(catalog),
  "docs/config.schema.json": `${JSON.stringify(jsonSchema(schema), null, 2)}\n`,
  "ts/config.d.ts": configTypes(schema),
};

for (const file of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(files)) {
  if (!(file in files)) fail(`${file} is not generated. These are: ${Object.keys(files).join(", ")}`);
  fs.writeFileSync(inRoot(file), files[file]);
}
