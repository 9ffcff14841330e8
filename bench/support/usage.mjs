// What a process uses, as Linux's /proc tells it.
import fs from "node:fs";

export const residentMb = (pid) => Number(/VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;

export const descriptors = (pid) => fs.readdirSync(`/proc/${pid}/fd`).length;

export const threads = (pid) => fs.readdirSync(`/proc/${pid}/task`).length;

/** In steps of 10 ms, for all of its threads. */
export function cpuMs(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}
