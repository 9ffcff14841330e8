// Markdown tables, which read well in a terminal and go into the docs as they are.
import os from "node:os";

/** Prints rows that all have the same keys. */
export function printTable(title, rows) {
  if (rows.length === 0) return;
  const heads = Object.keys(rows[0]);
  const cells = [heads, ...rows.map((row) => heads.map((head) => String(row[head] ?? "")))];
  const widths = heads.map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  const rule = widths.map((width) => "-".repeat(width));
  console.log(`\n### ${title}\n\n${[cells[0], rule, ...cells.slice(1)].map(line).join("\n")}\n`);
}

export function printMachine() {
  const memory = Math.round(os.totalmem() / 2 ** 30);
  console.log(`${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${memory} GiB, ${os.type()} ${os.machine()}, Node ${process.version}`);
}
