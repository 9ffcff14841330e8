// The addon's schema describes a merged configuration. These describe one file of it.

/** What a config module's function becomes on its way to the addon. */
export const FUNCTION = "#/definitions/Function";

/** The schema of one layer: `null` deletes any key, and the catalog's ids are offered without being required. */
export function layerSchema(merged, catalog) {
  const { definitions, ...config } = merged;
  const layer = { ...asLayer(config), title: "pi-lspconfig", definitions: mapValues(definitions, asLayer) };
  const { servers, disabledServers } = layer.properties;
  layer.definitions.ServerId = {
    description: "The id of a built-in server, or of one of your own.",
    anyOf: [{ enum: Object.keys(catalog) }, { type: "string" }],
  };
  disabledServers.items = { $ref: "#/definitions/ServerId" };
  servers.properties = mapValues(catalog, ({ filetypes, docs }) => ({
    description: `Built in, for ${filetypes.join(", ")}. ${docs}`,
    ...servers.additionalProperties,
  }));
  return layer;
}

/** The same for a JSON file, which can hold no function. */
export function jsonSchema(layer) {
  const { Function: _, ...definitions } = layer.definitions;
  return JSON.parse(JSON.stringify({ ...layer, definitions }), (_key, node) => {
    if (!node?.anyOf?.some(({ $ref }) => $ref === FUNCTION)) return node;
    const description = `${node.description} A function needs a .ts, .js or .mjs config file.`;
    return { ...node, description, anyOf: node.anyOf.filter(({ $ref }) => $ref !== FUNCTION) };
  });
}

function asLayer(node) {
  // `format` names a Rust integer type, which validators do not know.
  const { format: _, default: fallback, ...layer } = node;
  // An empty or absent value is no default worth showing, and an object's are on its keys.
  if (fallback !== undefined && typeof fallback !== "object") layer.default = fallback;
  if (node.properties && !node.required) layer.properties = mapValues(node.properties, (value) => orNull(asLayer(value)));
  if (typeof node.additionalProperties === "object") layer.additionalProperties = orNull(node.additionalProperties);
  return layer;
}

function orNull(node) {
  if (node.type) return { ...node, type: [...new Set([node.type, "null"].flat())] };
  const { $ref, allOf, anyOf, ...annotations } = node;
  const choices = anyOf ?? allOf ?? [{ $ref }];
  return { ...annotations, anyOf: [...choices.filter(({ type }) => type !== "null"), { type: "null" }] };
}

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
