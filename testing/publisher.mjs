// Pushed diagnostics, in each of the ways that real servers push them.
import { send } from "./wire.mjs";

/** @import { Script } from "./index.js" */
/** @import { Project } from "./project.mjs" */

const LATE_MS = 600;

/**
 * Returns the function to call after each change to the project.
 * @param {Project} project
 * @param {Script["diagnostics"]} style
 * @returns {() => void}
 */
export function publisher(project, style) {
  if (style === "pull" || style === "silent") return () => {};
  /** @param {object} params */
  const publish = (params) => send({ method: "textDocument/publishDiagnostics", params });
  /** @type {Map<string, { source: object, params: object }>} */
  const last = new Map();

  return () => {
    for (const [uri, source] of project.opened) {
      const params = { uri, version: style === "unversioned" ? undefined : source.version, diagnostics: project.problems(uri) };
      const before = last.get(uri);
      if (before?.source === source && JSON.stringify(before.params) === JSON.stringify(params)) continue;
      last.set(uri, { source, params });
      if (style !== "late") {
        publish(params);
        continue;
      }
      if (before) publish(before.params);
      setTimeout(publish, LATE_MS, params);
    }
  };
}
