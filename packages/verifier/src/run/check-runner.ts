import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { strictCommand } from "@dogged/shell-commands";
import { ifPresent, tryParseJson } from "@dogged/system";
import { collectResults, prepareCapture, type TestReport, testReportSchema } from "@dogged/test-results";
import type { Snapshots } from "@dogged/workspace";
import type { CheckRun } from "../decide/check-result.js";
import type { VerifierOptions } from "../schema.js";
import { findIgnored, type IgnoredFiles } from "./ignored-files.js";
import { commandInCopy, copyEnvironment, makeCopy } from "./scratch-copy.js";
import { readOutput, type Shell, type ShellResult } from "./shell.js";

/** Where the checks are, and how they are run. */
export interface CheckSetting extends VerifierOptions {
  /** Of the folder whose files are judged. */
  readonly snapshots: Snapshots;
  readonly checks: readonly string[];
  /** Where the checks run. Default: the root. */
  readonly directory?: string | undefined;
  readonly shell: Shell;
  /** A private folder, new for each verification. */
  readonly scratch: string;
}

/** A command was stopped or lost, so there is no verdict. */
export class CutOff extends Error {
  constructor(readonly outcome: "cancelled" | "lost") {
    super(`A check was ${outcome}.`);
  }
}

interface Place {
  readonly root: string;
  readonly env: Readonly<Record<string, string>>;
}

/** Runs checks among the project's files or in a copy, and reads what their tests said. */
export class CheckRunner {
  readonly directory: string;
  /** When the last command ended. */
  endedAt = 0;
  private found: IgnoredFiles | undefined;

  constructor(private readonly setting: CheckSetting) {
    this.directory = setting.directory ?? setting.snapshots.root;
  }

  get canCopy(): boolean {
    return !this.setting.shell.isRemote;
  }

  get ignored(): IgnoredFiles {
    this.found ??= findIgnored(this.setting.snapshots);
    return this.found;
  }

  /** What tells the calls of round `number` from those of the first, and what they add to the environment. */
  roundOf(number: number): { readonly suffix: string; readonly env: Place["env"] } {
    if (number === 1) return { suffix: "", env: {} };
    // Go would otherwise answer from its cache.
    return { suffix: `-again-${number}`, env: { GOFLAGS: `${this.setting.shell.env.GOFLAGS ?? ""} -count=1`.trim() } };
  }

  /** Runs every command, also after one has failed. Their calls are named `name-1` and so on. Throws `CutOff`. */
  inPlace(name: string, commands: readonly string[], env: Place["env"] = {}): Promise<CheckRun[]> {
    return this.runAll(name, commands, { root: this.setting.snapshots.root, env });
  }

  /** The same in a copy of `tree`, which lacks the ignored files `without`. */
  async inCopy(name: string, commands: readonly string[], tree: string, without?: string[]): Promise<CheckRun[]> {
    const { snapshots, scratch, shell } = this.setting;
    const [holder, made] = [join(scratch, `${name}-copy`), join(scratch, `${name}.made`)];
    const root = join(holder, basename(snapshots.root) || "root");
    const remove = (): Promise<void> => rm(holder, { recursive: true, force: true, maxRetries: 3 });
    // After a crash, a command may still be at work in the copy.
    if (!existsSync(made)) {
      await remove();
      const left = new Set(without);
      const files = this.ignored.files.filter((path) => !left.has(path));
      await makeCopy(snapshots, tree, root, { ...this.ignored, files });
      writeFileSync(made, "");
    }
    const place = { root, env: copyEnvironment(snapshots.root, root, shell.env) };
    const runs = await this.runAll(name, commands, place).catch(async (error: unknown) => {
      if (error instanceof CutOff) await remove();
      throw error;
    });
    await remove();
    return runs;
  }

  private async runAll(name: string, commands: readonly string[], place: Place): Promise<CheckRun[]> {
    const runs: CheckRun[] = [];
    for (const [index, command] of commands.entries())
      runs.push(await this.run(`${name}-${index + 1}`, command, place));
    return runs;
  }

  private async run(name: string, command: string, place: Place): Promise<CheckRun> {
    const { snapshots, scratch, shell } = this.setting;
    const inCopy = place.root !== snapshots.root;
    const cwd = inCopy ? join(place.root, relative(snapshots.root, this.directory)) : this.directory;
    const capture = join(scratch, name);
    const hooks = shell.isRemote
      ? {}
      : prepareCapture({ directory: capture, command, cwd, env: { ...shell.env, ...place.env } });
    const text = strictCommand(inCopy ? commandInCopy(command, snapshots.root, place.root) : command);
    const hidden = this.setting.hiddenChecks?.includes(command) ?? false;
    const writesTo = shell.isRemote ? [] : [...(inCopy ? [place.root] : []), capture];
    const env = { ...place.env, ...hooks };
    const result = await shell.run({ name, command: text, cwd, env, inCopy, hidden, writesTo });
    const { outcome, exitCode, stdout, stderr, startedAt, endedAt, workedMs = endedAt - startedAt } = result;
    this.endedAt = Math.max(this.endedAt, endedAt);
    if (outcome === "cancelled" || outcome === "lost") throw new CutOff(outcome);
    const report = await this.reportOf(result, capture, { root: place.root, cwd });
    return { command, outcome, exitCode, stdout, stderr, durationMs: workedMs, report };
  }

  /** It is kept, as a later run may overwrite the files that it is read from. */
  private async reportOf(
    result: ShellResult,
    capture: string,
    place: { root: string; cwd: string },
  ): Promise<TestReport> {
    const { shell, testReports: reportFiles } = this.setting;
    const file = join(capture, "report.json");
    const kept = testReportSchema.safeParse(tryParseJson(ifPresent(() => readFileSync(file, "utf8")) ?? "")).data;
    if (kept) return kept;
    const [stdout, stderr] = [await readOutput(result.output.stdout), await readOutput(result.output.stderr)];
    const directory = shell.isRemote ? undefined : capture;
    const report = await collectResults({ ...place, directory, stdout, stderr, reportFiles, since: result.startedAt });
    if (report.detail !== "exit-code" || reportFiles?.length) {
      mkdirSync(capture, { recursive: true, mode: 0o700 });
      // The check can write there, and may have left a link of this name.
      await rm(file, { force: true });
      writeFileSync(file, JSON.stringify(report));
    }
    return report;
  }
}
