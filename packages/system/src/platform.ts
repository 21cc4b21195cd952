// What differs between Linux and macOS in naming a machine and its processes. Each takes its means of asking.
import { execFileSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { ifPresent } from "./failures.js";

export interface Platform {
  name(): string;
  /** Changes with each start of the machine, and with nothing else. */
  boot(): string;
  /** The time since that start, with any sleep. */
  uptimeMs(): number;
  /** The pid namespace, where there are any. */
  namespace(): string | undefined;
  /** Lasts through restarts and renames, where the machine has such an id. A clone of the machine may have it too. */
  machine(): string | undefined;
  /** The state letter and start time of a process, or `undefined` if there is none with that pid. */
  status(pid: number): { state: string; start: string } | undefined;
}

/** The kernel gives the first pid namespace this number. Any other is a container's. */
const FIRST_NAMESPACE = "4026531836";

const uptimeMs = (): number => uptime() * 1000;

export function linux(read: (path: string) => string, readLink: (path: string) => string): Platform {
  const namespace = (): string => readLink("/proc/self/ns/pid").replace(/\D/g, "");
  return {
    name: hostname,
    uptimeMs,
    namespace,
    boot: () => read("/proc/sys/kernel/random/boot_id").trim(),
    machine(): string | undefined {
      // A container has the id of its image, and so do its like on other machines.
      if (namespace() !== FIRST_NAMESPACE) return undefined;
      return ifPresent(() => read("/etc/machine-id"), "EACCES")?.match(/^[0-9a-f]{32}/)?.[0];
    },
    status(pid): ReturnType<Platform["status"]> {
      const stat = ifPresent(() => read(`/proc/${pid}/stat`), "ESRCH");
      const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
      return fields && { state: fields[0] ?? "", start: fields[19] ?? "" };
    },
  };
}

/** `ask` gives what a program prints, and throws an error with its exit `status` if it fails. */
export function macos(ask: (program: string, ...args: string[]) => string): Platform {
  const askIfKnown = (program: string, ...args: string[]): string | undefined => {
    try {
      return ask(program, ...args).trim();
    } catch (error) {
      if (error instanceof Error && "status" in error && error.status === 1) return undefined;
      throw error;
    }
  };
  return {
    name: hostname,
    uptimeMs,
    namespace: () => undefined,
    boot: () => ask("/usr/sbin/sysctl", "-n", "kern.bootsessionuuid").trim(),
    machine(): string | undefined {
      const ioreg = (): string | undefined => askIfKnown("/usr/sbin/ioreg", "-rd1", "-c", "IOPlatformExpertDevice");
      return ifPresent(ioreg, "EPERM", "EACCES")?.match(/"IOPlatformUUID" = "([^"]+)"/)?.[1];
    },
    status(pid): ReturnType<Platform["status"]> {
      // One `-o` for each: by the manual, all that follows an `=` is that column's heading.
      const line = askIfKnown("/bin/ps", "-o", "state=", "-o", "lstart=", "-p", String(pid));
      const [state, ...start] = line?.split(/\s+/) ?? [];
      return state ? { state, start: start.join(" ") } : undefined;
    },
  };
}

export const systemPlatform: Platform =
  process.platform === "linux"
    ? linux((path) => readFileSync(path, "latin1"), readlinkSync)
    : macos((program, ...args) =>
        execFileSync(program, args, { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" }, stdio: "pipe" }),
      );
