// What the sandbox needs of the machine.
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Host } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { ifPresent } from "@dogged/system";
import { holds, realPath, unique } from "./paths.js";

export interface Programs extends Readonly<Record<"bwrap" | "socat" | "rg" | "bash", string>> {
  /** For what runs outside the sandbox. */
  readonly path: string;
}

const PACKAGES = { bwrap: "bubblewrap", socat: "socat", rg: "ripgrep" };
const SYSTEM = ["/usr/bin", "/bin"];

function findIn(folders: readonly string[], name: string): string | undefined {
  const isProgram = (path: string): boolean | undefined =>
    ifPresent(() => accessSync(path, constants.X_OK) ?? statSync(path).isFile(), "EACCES", "ENOTDIR", "ELOOP");
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

/** Never from a folder that confined code can write to, such as `node_modules/.bin`. Throws `cannot-confine`. */
export function findPrograms({ env, project }: Pick<Host, "env" | "project">, writable: readonly string[]): Programs {
  if (process.platform !== "linux" && process.platform !== "darwin") {
    const hint = "Run Dogged on Linux, on macOS, or in WSL 2.";
    throw new DoggedError("cannot-confine", `There is no sandbox for ${process.platform}.`, { hint });
  }
  const unsafe = [project.root, project.home, ...writable].map(realPath);
  const folders = (env.PATH?.split(delimiter) ?? []).filter(
    (folder) => isAbsolute(folder) && !unsafe.some((each) => holds(each, realPath(folder))),
  );
  const missing = Object.entries(PACKAGES).filter(([name]) => process.platform === "linux" && !findIn(folders, name));
  if (missing.length > 0) {
    const message = `The sandbox needs ${missing.map(([name]) => name).join(", ")}, which it did not find on PATH outside the project.`;
    const hint = `Install ${missing.length > 1 ? "them" : "it"}. On Debian or Ubuntu: sudo apt-get install ${missing.map(([, name]) => name).join(" ")}`;
    throw new DoggedError("cannot-confine", message, { hint });
  }
  const all = unique([...folders, ...SYSTEM]);
  const find = (name: string): string => findIn(all, name) ?? name;
  return { bwrap: find("bwrap"), socat: find("socat"), rg: find("rg"), bash: find("bash"), path: all.join(delimiter) };
}

/** Why a trial of the sandbox failed, from what it printed. */
export function trialFailure(stderr: string): DoggedError {
  const said = stderr.trim().split("\n").slice(-3).join(" ") || "it gave no reason";
  const hint = /namespace|uid.map|not permitted|permission denied|unshare|SETFCAP/i.test(said)
    ? "It needs unprivileged user namespaces. On Ubuntu 24.04 or later: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0. " +
      "Elsewhere, see that user.max_user_namespaces is above 0. A container must allow them too."
    : "Check that `bwrap --unshare-all --ro-bind / / true` works on this machine.";
  return new DoggedError("cannot-confine", `The sandbox cannot start here: ${said}`, { hint });
}
