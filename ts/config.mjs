// What `import ... from "pi-lspconfig"` gives. Its types are generated, in config.d.ts.

/**
 * @template Config
 * @param {Config} config
 */
export const defineConfig = (config) => config;
