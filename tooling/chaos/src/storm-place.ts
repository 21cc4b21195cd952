import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { hasCode } from "@dogged/errors";
import { openDogged } from "@dogged/sdk";
import { writeFiles } from "@dogged/testkit";

const DOGGED = fileURLToPath(new URL("../../../apps/cli/dist/dogged.js", import.meta.url));

export interface Started {
  readonly child: ChildProcess;
  /** `code` is `null` if it was killed. */
  readonly ended: Promise<{ code: number | null; output: string }>;
}

/** A repository to run the real binary in, and a stage outside it where the work leaves its traces. */
export class Place {
  readonly root: string;
  readonly stage: string;
  protected readonly env: Record<string, string>;

  constructor(directory: string, home: string, files: Readonly<Record<string, string>>) {
    this.root = join(directory, "project");
    this.stage = join(directory, "stage");
    const { root, stage } = this;
    this.env = { PATH: process.env.PATH ?? "", HOME: directory, DOGGED_HOME: home, ROOT: root, STAGE: stage };
    mkdirSync(root, { recursive: true });
    writeFiles(root, files);
    writeFiles(stage, { writers: "" });
    execFileSync("git", ["init", "--quiet"], { cwd: root, env: this.env, stdio: "ignore" });
  }

  start(args: readonly string[]): Started {
    const { root: cwd, env } = this;
    const child = spawn(process.execPath, [DOGGED, ...args], { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
    const ended = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
    return { child, ended: ended.then(([[code], stdout, stderr]) => ({ code, output: stdout + stderr })) };
  }

  /** The words in a file of the stage. */
  traces(name: string): string[] {
    const file = join(this.stage, name);
    return existsSync(file) ? readFileSync(file, "utf8").split(/\s+/).filter(Boolean) : [];
  }

  holds(files: Readonly<Record<string, string>>): boolean {
    return Object.entries(files).every(([path, content]) => {
      const file = join(this.root, path);
      return existsSync(file) && readFileSync(file, "utf8") === content;
    });
  }

  /** What a follower would have been shown of the run `r`, each event as JSON. */
  async acknowledged(): Promise<string[]> {
    const dogged = await openDogged({ cwd: this.root, env: this.env });
    const events: string[] = [];
    try {
      for await (const { event } of dogged.runtime.events("r")) events.push(JSON.stringify(event));
    } catch (error) {
      if (!hasCode(error, "unknown-run")) throw error;
    }
    return events;
  }
}
