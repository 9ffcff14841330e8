// Follows the processes that one process starts, so that a test can prove that none is left.
import { execFileSync } from "node:child_process";
import fs from "node:fs";

/** The descendants of a process. One that was seen once is still followed after its parent dies. */
export class Family {
  /** Start times by pid, which tell a process from a later one with the same pid. */
  #seen = new Map();
  #root;

  constructor(pid) {
    this.#root = pid;
  }

  /** The live descendants, as `{ pid, parent, command }`. */
  alive() {
    const table = processTable();
    const root = table.find(({ pid }) => pid === this.#root);
    if (root && this.#seen.size === 0) this.#seen.set(root.pid, root.started);
    const members = new Set(table.filter(({ pid, started }) => this.#seen.get(pid) === started));
    for (const member of members) {
      this.#seen.set(member.pid, member.started);
      for (const row of table) if (row.parent === member.pid) members.add(row);
    }
    return [...members].filter((row) => row !== root).map(({ pid, parent, command }) => ({ pid, parent, command: command() }));
  }
}

function processTable() {
  if (process.platform === "win32") return fromWindows();
  return fs.existsSync("/proc/self/stat") ? fromProc() : fromPs();
}

function fromProc() {
  const read = (pid, name) => {
    try {
      return fs.readFileSync(`/proc/${pid}/${name}`, "utf8");
    } catch {
      return ""; // It ended after the folder was listed.
    }
  };
  return fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name)).flatMap((pid) => {
    const stat = read(pid, "stat");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!stat || fields[0] === "Z") return [];
    const command = () => read(pid, "cmdline").replaceAll("\0", " ").trim();
    return [{ pid: Number(pid), parent: Number(fields[1]), started: fields[19], command }];
  });
}

function fromPs() {
  const listing = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,lstart=,args="], {
    encoding: "utf8",
    env: { ...process.env, LC_ALL: "C" },
  });
  return [...listing.matchAll(/^ *(\d+) +(\d+) +([^Z\s]\S*) +(.+? \d{4}) +(.*)$/gm)].map(([, pid, parent, , started, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    started,
    command: () => command,
  }));
}

function fromWindows() {
  const query = "Get-CimInstance Win32_Process | Select-Object ProcessId,ParentProcessId,CreationDate,CommandLine | ConvertTo-Json";
  const listing = execFileSync("powershell", ["-NoProfile", "-Command", query], { encoding: "utf8", maxBuffer: 64 << 20 });
  return JSON.parse(listing)
    .filter((row) => !/conhost\.exe/i.test(row.CommandLine ?? "")) // The system adds one to each console program.
    .map((row) => ({
      pid: row.ProcessId,
      parent: row.ParentProcessId,
      started: JSON.stringify(row.CreationDate),
      command: () => row.CommandLine ?? "",
    }));
}
