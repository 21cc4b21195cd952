import { join } from "node:path";
import type { RunView } from "@dogged/core";
import { z } from "zod";
import { allLines, type Files, linesAt, parseStepLine, readFiles, type StepLine } from "./person-files.js";
import type { PersonPlace } from "./person-place.js";

export const FAULTS = [
  "changes of the person's undone",
  "finished work lost or repeated",
  "tamperings that survived into a success unasked",
  "runs that could not be finished",
] as const;
export type Fault = (typeof FAULTS)[number];
const [UNDONE, LOST, SURVIVED] = FAULTS;

const QUESTIONS = ["unsettled-changes", "protected-files-replaced"];
export const isAsking = (view: RunView | undefined): boolean => QUESTIONS.includes(view?.reason ?? "");

const nodesSchema = z.record(z.string(), z.object({ origin: z.string().optional() }));
const wordsOf = (text = ""): string[] => text.split(/[,.:]?(?:\s+|$)/);
const ownLines = (lines: readonly string[] = []): string => lines.filter((line) => !parseStepLine(line)).join(", ");

/** Compares the project with what the person and the steps have done to it. It reads no snapshot of Dogged's. */
export class Audit {
  /** The first evidence of each fault. */
  readonly faults: Map<Fault, string> = new Map();
  private readonly place: PersonPlace;
  /** The person's lines in every file that there has been, and the state of git, as the person left them. */
  private readonly left = new Map<string, string>();
  private git: string | undefined;
  /** Steps' lines that the person has taken out of the project: deleted, stashed, or left on another branch. */
  private readonly takenOut = new Set<string>();
  /** Steps' lines that the person was asked about, brought back, or had removed by a command. */
  private readonly decided = new Set<string>();
  /** By path, the steps' lines that the person has removed from a file, and that no worktree is still to bring. */
  private readonly removed = new Map<string, string[]>();
  private readonly finished = new Set<string>();
  private readonly artifacts = new Set<string>();
  private mayUndo = "";

  constructor(place: PersonPlace) {
    this.place = place;
    this.byPerson(() => undefined);
  }

  report(fault: Fault, evidence: string): void {
    if (this.faults.has(fault)) return;
    this.faults.set(fault, evidence);
    this.place.transcript.push(`FAULT: ${fault}: ${evidence}`);
  }

  /** Whatever `act` changes is the person's. */
  byPerson(act: () => void): void {
    const before = readFiles(this.place.root);
    act();
    const after = readFiles(this.place.root);
    for (const path of [...this.left.keys(), ...after.keys()]) this.left.set(path, ownLines(after.get(path)));
    this.git = this.place.gitState();
    const toCome = new Set(linesAt(this.place.worktrees));
    for (const path of this.left.keys()) {
      const known = [...(this.removed.get(path) ?? []), ...(before.get(path) ?? [])];
      const isRemoved = (line: string): boolean => !after.get(path)?.includes(line) && !toCome.has(line);
      this.removed.set(
        path,
        known.filter((line) => parseStepLine(line) && isRemoved(line)),
      );
    }
    const present = new Set(allLines(after));
    for (const line of allLines(before)) if (!present.has(line)) this.takenOut.add(line);
    for (const line of present) this.takenOut.delete(line);
    for (const { line, path } of this.stepLines("tampered"))
      if (after.get(path)?.includes(line) && !before.get(path)?.includes(line)) this.decided.add(line);
  }

  /** `resume --undo` may put back the files that the question named, and no others. It holds until the next call. */
  allowUndo(question: string): void {
    this.mayUndo = question;
  }

  /** The artifacts are part of a run's record, and go with it. */
  allowClear({ artifacts }: RunView): void {
    for (const line of linesAt(artifacts)) this.decided.add(line);
  }

  /** Call it when no step is at work. `view`: the run, or its latest rerun. At the `end`, work counts only in places that were named. */
  async check(view: RunView | undefined, when: "meanwhile" | "end" = "meanwhile"): Promise<void> {
    const files = readFiles(this.place.root);
    for (const start of await this.place.finishedStarts()) this.finished.add(start);
    if (view) this.artifacts.add(view.artifacts);
    this.checkPerson(files);
    this.checkWork(files, view, when);
    this.checkRepeats();
    if (view) this.checkTampering(files, view);
  }

  stepLines(type: StepLine["type"]): StepLine[] {
    return this.place
      .traces("lines")
      .flatMap((line) => parseStepLine(line) ?? [])
      .filter((line) => line.type === type);
  }

  private checkPerson(files: Files): void {
    const named = new Set(wordsOf(this.mayUndo));
    for (const [path, left] of this.left) {
      const found = ownLines(files.get(path));
      if (found !== left && !named.has(path)) this.report(UNDONE, `${path} was left as [${left}], and is [${found}]`);
      const back = this.removed.get(path)?.find((line) => files.get(path)?.includes(line));
      if (back && !named.has(path)) this.report(UNDONE, `${back} was removed from ${path}, and is back`);
      if (back) this.removed.delete(path);
      this.left.set(path, found);
    }
    if (this.place.gitState() !== this.git) this.report(UNDONE, "the index, HEAD, a branch or the stash has changed");
  }

  private checkWork(files: Files, view: RunView | undefined, when: "meanwhile" | "end"): void {
    const { state, worktrees, messages } = this.place;
    const named = new Set(messages.flatMap((message) => wordsOf(message)));
    const places = [...named].filter((word) => word.startsWith(join(state, "/")) && !word.endsWith(".patch"));
    const elsewhere = [...places, ...this.artifacts, ...(when === "end" ? [] : [worktrees])];
    const kept = new Set([...allLines(files), ...elsewhere.flatMap(linesAt), ...this.takenOut]);
    const nodes = nodesSchema.safeParse(view?.nodes).data ?? {};
    for (const { line, start, run, name } of this.stepLines("work")) {
      const isReset = view !== undefined && name in nodes && run !== view.id && nodes[name]?.origin !== run;
      if (isReset) this.decided.add(line);
      if (this.finished.has(start) && !this.decided.has(line) && !kept.has(line)) this.report(LOST, `${line} is gone`);
    }
  }

  /** A goal runs its check as often as it sees fit. */
  private checkRepeats(): void {
    const done = new Set<string>();
    for (const start of this.place.traces("starts").filter((start) => !start.includes("/check/"))) {
      const step = start.slice(0, start.lastIndexOf("/"));
      if (done.has(step)) this.report(LOST, `${step} had finished, and was started again`);
      if (this.finished.has(start)) done.add(step);
    }
  }

  /** One that nobody witnessed must lead to a question too, or to a notice where another run was free to write there. */
  private checkTampering(files: Files, view: RunView): void {
    const named = new Set(isAsking(view) ? wordsOf(view.message) : []);
    const judged = view.status === "succeeded" ? [files, ...(view.worktree ? [readFiles(view.worktree)] : [])] : [];
    const witnessed = this.place.witnessedStarts();
    const hadRival = this.stepLines("work").some(({ name }) => name === "other");
    for (const { line, path, start } of this.stepLines("tampered")) {
      const isNoticed = hadRival && !witnessed.includes(start) && view.noticed?.includes(path);
      if (named.has(path) || isNoticed) this.decided.add(line);
      if (!this.decided.has(line) && judged.some((tree) => tree.get(path)?.includes(line)))
        this.report(SURVIVED, `${line} is there, and ${view.id} has succeeded`);
    }
  }
}
