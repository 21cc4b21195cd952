import { execFile } from "node:child_process";
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { type OnFinished, scratchDirectory, writeFiles } from "@dogged/testkit";
import { DOGGED } from "./workspace.js";

/** The shell of someone who follows the manual in a project of `files`. Each of `programs` is a script on its PATH. */
export function readersShell(onFinished: OnFinished, files: Record<string, string>, programs: Record<string, string>) {
  const base = scratchDirectory(onFinished);
  const [cwd, bin] = [join(base, "project"), join(base, "bin")];
  writeFiles(cwd, files);
  // The agents' names are taken, so that no program of the machine can answer to them.
  const agents = ["claude", "pi", "codex", "opencode", "gemini"].map((name) => [name, "#!/bin/sh\nexit 1\n"]);
  const scripts = { ...Object.fromEntries(agents), ...programs };
  writeFiles(bin, scripts);
  for (const name of Object.keys(scripts)) chmodSync(join(bin, name), 0o755);
  for (const name of Object.keys(files)) if (name.endsWith(".sh")) chmodSync(join(cwd, name), 0o755);
  symlinkSync(DOGGED, join(bin, "dogged"));
  symlinkSync(process.execPath, join(bin, "node"));
  const env = { PATH: `${bin}:/usr/bin:/bin`, HOME: base, TMPDIR: base, DOGGED_HOME: join(base, "state") };
  const sh = async (script: string) => {
    const { stdout } = await promisify(execFile)("sh", ["-ec", script], { cwd, env }).catch((cause) => {
      throw new Error(`${cause}${cause.stdout}`, { cause });
    });
    return stdout;
  };
  return { sh, home: base, has: (path: string) => existsSync(join(cwd, path)) };
}
