import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isCallAlive, projectPaths, type Runtime, type RunView, runPaths } from "@dogged/core";
import { hasCode } from "@dogged/errors";
import { openDogged } from "@dogged/sdk";
import { inspectProcess, outputPaths } from "@dogged/supervisor";
import { writeFiles } from "@dogged/testkit";
import { linesAt } from "./person-files.js";
import { PROJECT, STAGE_FILES } from "./person-work.js";
import { Place, type Started } from "./storm-place.js";

/** A committed project whose steps wait at gates, with a record of all that was done and printed there. */
export class PersonPlace extends Place {
  readonly transcript: string[] = [];
  /** What the commands printed. */
  readonly messages: string[] = [];
  /** Set by `create`. */
  private runtime!: Runtime;

  static async create(directory: string): Promise<PersonPlace> {
    const place = new PersonPlace(directory, join(directory, "home"), PROJECT);
    writeFiles(directory, { ".gitconfig": "[user]\nname = Person\nemail = person@example.invalid\n" });
    writeFiles(place.stage, STAGE_FILES);
    place.openGates(0);
    place.shell("git add -A && git commit -m first && git branch other");
    place.runtime = (await openDogged({ cwd: place.root, env: place.env })).runtime;
    return place;
  }

  override start(args: readonly string[]): Started {
    this.transcript.push(`$ dogged ${args.join(" ")}`);
    const { child, ended } = super.start(args);
    const recorded = ended.then((result) => {
      this.messages.push(result.output);
      this.transcript.push(`${result.output}(${args[0]} ended with ${result.code ?? child.signalCode})`);
      return result;
    });
    return { child, ended: recorded };
  }

  /** Gives what it printed, or `undefined` if it failed. */
  shell(command: string): string | undefined {
    const { status, stdout } = spawnSync("sh", ["-c", command], { cwd: this.root, env: this.env, encoding: "utf8" });
    return status === 0 ? stdout : undefined;
  }

  /** The index, HEAD, the branches and the stash. */
  gitState(): string | undefined {
    return this.shell(
      "git ls-files --stage && cat .git/HEAD && git for-each-ref refs/heads && git stash list --format=%H",
    );
  }

  /** Lets steps through this many gates beyond those that they have reached, or through all. */
  openGates(more: number | "all"): void {
    const file = join(this.stage, "open");
    writeFileSync(`${file}.new`, `${more === "all" ? 1e9 : this.gatesReached() + more}\n`);
    renameSync(`${file}.new`, file);
  }

  gatesReached(): number {
    return this.traces("gates").length;
  }

  async view(id: string): Promise<RunView | undefined> {
    return this.runtime.status(id).catch((error: unknown) => {
      if (!hasCode(error, "unknown-run")) throw error;
      return undefined;
    });
  }

  journalLength(id: string): number {
    try {
      return linesAt(runPaths(this.runtime.host.project, id).journal).length;
    } catch (error) {
      // A file of the journal was renamed while it was being listed.
      if (!hasCode(error, "ENOENT")) throw error;
      return 0;
    }
  }

  /** Where Dogged keeps the project's state. */
  get state(): string {
    return this.runtime.host.project.directory;
  }

  get worktrees(): string {
    return projectPaths(this.runtime.host.project).worktrees;
  }

  /** Whether no step's process is alive, and no closing snapshot is still to come. */
  async isQuiet(): Promise<boolean> {
    for (const directory of this.processDirectories()) if (await isCallAlive(directory)) return false;
    return true;
  }

  /** The starts whose keeper saw them succeed, whether or not a journal has taken that in. */
  async finishedStarts(): Promise<string[]> {
    const starts: string[] = [];
    for (const directory of this.processDirectories()) {
      const found = await inspectProcess(directory);
      if (found.state !== "finished" || found.result.outcome !== "exited" || found.result.exitCode !== 0) continue;
      starts.push(...(/finished:([^:]+):/.exec(readFileSync(outputPaths(directory).stdout, "utf8"))?.slice(1) ?? []));
    }
    return starts;
  }

  /** The starts that have a snapshot from when their process ended. */
  witnessedStarts(): string[] {
    return this.processDirectories().flatMap((directory) => {
      const [closing] = linesAt(join(directory, "closing.json"));
      if (closing === undefined || closing.includes('"late":true')) return [];
      return /started:([^:]+):/.exec(linesAt(outputPaths(directory).stdout).join())?.slice(1) ?? [];
    });
  }

  private processDirectories(): string[] {
    const { runs } = projectPaths(this.runtime.host.project);
    const paths = existsSync(runs) ? readdirSync(runs, { recursive: true, encoding: "utf8" }) : [];
    return paths.filter((path) => basename(path) === "process.jsonl").map((path) => join(runs, dirname(path)));
  }
}
