import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { runIds, runPaths } from "@dogged/core";
import { hasCode } from "@dogged/errors";
import { type Dogged, openDogged } from "@dogged/sdk";
import { ifPresent } from "@dogged/system";
import { writeFiles } from "@dogged/testkit";
import { FILES } from "./backlog-work.js";
import { Place } from "./storm-place.js";

/** A repository whose first commit holds the list, for the run `r`. */
export class BacklogPlace extends Place {
  readonly base: string;

  constructor(directory: string) {
    super(directory, join(directory, "home"), FILES);
    writeFiles(directory, { ".gitconfig": "[user]\nname = Chaos\nemail = chaos@example.invalid\n" });
    this.git("add", ".");
    this.git("commit", "--message", "Start");
    this.base = this.git("rev-parse", "HEAD").trim();
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.root, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  /** Whether the commands pass on a fresh copy of a commit. */
  passes(commit: string, commands: readonly string[]): boolean {
    const copy = join(this.stage, commit);
    const unpack = `mkdir "$1" && git archive ${commit} | tar -x -C "$1" && cd "$1"`;
    const script = [unpack, ...commands].join(" && ");
    return spawnSync("sh", ["-c", script, "sh", copy], { cwd: this.root, env: this.env }).status === 0;
  }

  open(): Promise<Dogged> {
    return openDogged({ cwd: this.root, env: this.env });
  }
}

export function journalSize({ runtime }: Dogged): number {
  const { journal } = runPaths(runtime.host.project, "r");
  const sizeOf = (name: string): number => ifPresent(() => statSync(join(journal, name)).size) ?? 0;
  return (ifPresent(() => readdirSync(journal)) ?? []).reduce((sum, name) => sum + sizeOf(name), 0);
}

/** The steps that have begun and not ended, or `undefined` while there is no run. */
export async function openSteps({ runtime }: Dogged): Promise<string[] | undefined> {
  try {
    return Object.values((await runtime.state("r")).open).map(({ step }) => step);
  } catch (error) {
    if (hasCode(error, "unknown-run")) return undefined;
    throw error;
  }
}

/** The starts of agents whose success is on record, in any of the backlog's goals. */
export async function finishedStarts({ runtime }: Dogged): Promise<string[]> {
  const starts: string[] = [];
  for (const id of await runIds(runtime.host.project)) {
    for await (const { event } of runtime.events(id)) {
      const text = event.type === "step.finished" ? JSON.stringify(event) : "";
      if (text.includes('"outcome":"ok"')) starts.push(...(/finished:([\w/-]+):/.exec(text)?.slice(1) ?? []));
    }
  }
  return starts;
}
