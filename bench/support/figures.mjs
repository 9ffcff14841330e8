// Sums up laps, and sets each figure beside its target.

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Enough digits to read, and no more. */
export const brief = (value) => value.toFixed(Math.abs(value) < 10 ? 2 : Math.abs(value) < 100 ? 1 : 0);

/** The medians of repeats. The stall is the worst of them. */
export function summary(laps) {
  const [ms, bareMs, requests] = ["ms", "bareMs", "requests"].map((key) => median(laps.map((lap) => lap[key])));
  return { ms, bareMs, requests, addedMs: ms - bareMs, ...longestTurn(laps) };
}

export const longestTurn = (laps) => Object.fromEntries(["stallMs", "wallMs"].map((key) => [key, Math.max(...laps.map((lap) => lap[key]))]));

export const met = (value, limit) => (value <= limit ? "yes" : "NO");

/** A row for a figure that should be at most `limit`, if it has one. */
export function figure(what, value, unit, limit, from = "") {
  const hasTarget = limit !== undefined;
  return { figure: what, measured: `${brief(value)}${unit}`, "at most": hasTarget ? `${limit}${unit}` : "", met: hasTarget ? met(value, limit) : "", from };
}

export const versus = ({ ms, bareMs }) => `${brief(ms)} ms against ${brief(bareMs)} ms`;

export const stall = (when, { stallMs, wallMs }, note = "") => figure(`longest event-loop turn, ${when}`, stallMs, " ms", 10, `${brief(wallMs)} ms by the clock${note}`);

export const repeat = (count, ...steps) => Array.from({ length: count }, () => steps).flat();
