import { join } from "node:path";
import { messageOf } from "@dogged/errors";
import { pathSet } from "@dogged/path-set";
import { listed } from "@dogged/text";
import { EMPTY_TREE, type FileSource, pathsBetween, type Snapshots } from "@dogged/workspace";
import type { FileReport } from "../contracts/events.js";
import type { Witness } from "../contracts/executor.js";
import type { Attempt } from "../contracts/step-type.js";
import { fileNameFor, runPaths } from "../store/paths.js";
import { openRunSnapshots } from "../store/snapshots.js";
import { asIn } from "./authors.js";
import { type Findings, findingsOf } from "./findings.js";
import { changedLinkedFiles } from "./linked-files.js";
import type { Policy } from "./policy.js";
import { keepPatch, type NotUndone, repair, stuck } from "./repair.js";
import { type Span, Spans } from "./spans.js";

/** What a step did to the files, and what was done about it. */
export interface Guarded {
  /** The files when its first process began, and when its last had ended and its changes had been undone. */
  before: string;
  after: string;
  /** What it changed and may keep. After a power cut, this includes what anyone changed until it was taken up. */
  readonly changed: Set<string>;
  /** Those of them that are its own, and lie outside its `writes`. */
  readonly outside: Set<string>;
  readonly undone: Set<string>;
  /** The file that holds the undone changes. */
  patch?: string | undefined;
  notUndone?: NotUndone | undefined;
  /** The tests and settings that it made or added to. */
  readonly made: string[];
}

export interface CloseOptions {
  /** The tests and settings that the run made in earlier steps, which are not protected from it. */
  readonly own?: ReadonlySet<string> | undefined;
  /** The files when the run began. With it, what the run has added to an existing test is its own too. */
  readonly base?: string | undefined;
  /** The caller tells people of what was undone, and stops its run when it is given `notUndone`. */
  readonly answersItself?: boolean | undefined;
}

type Files = ReadonlyMap<string, FileSource>;

const those = (files: Files, chosen: (path: string) => boolean): Files =>
  new Map([...files].filter(([path]) => chosen(path)));

/**
 * Watches the files around one step, and undoes what it did to those that it may not change. A change is the step's
 * only if it lies between snapshots from the start and the end of one of its processes. Safe to repeat after a crash.
 */
export class FileGuard {
  private readonly attempt: Attempt;
  private readonly policy: Policy;
  /** They cover the protected paths even where the run's own do not. */
  private readonly snapshots: Snapshots;
  private readonly spans: Spans;

  constructor(attempt: Attempt, root: string, policy: Policy) {
    this.attempt = attempt;
    this.policy = policy;
    this.snapshots = attempt.snapshots(root, policy.protection?.asked);
    this.spans = new Spans(attempt, this.snapshots, policy);
  }

  /** To be given to each call of the step. */
  get witness(): Witness {
    return this.spans;
  }

  /** The files when the step's first process began, if one has. */
  async start(): Promise<string | undefined> {
    return (await this.spans.openings())[0]?.tree;
  }

  /** Call it once no process of the step runs. `undefined` if none ever did. */
  async close({ own = new Set(), base, answersItself = false }: CloseOptions = {}): Promise<Guarded | undefined> {
    const spans = await this.spans.all();
    const [before, after] = [spans[0]?.opening.tree, spans.at(-1)?.closing.tree];
    if (before === undefined || after === undefined) return undefined;
    const result: Guarded = { before, after, changed: new Set(), outside: new Set(), undone: new Set(), made: [] };
    const found: [Span, Findings][] = [];
    // With the same files at both ends, a step may still have taken back what Dogged wrote meanwhile.
    const isStill = ({ opening, closing }: Span): boolean =>
      opening.tree === closing.tree && opening.position === closing.position;
    for (const span of spans.filter((each) => !isStill(each))) {
      const findings = await findingsOf(span, this.spans, { own: new Set([...own, ...result.made]), base });
      result.made.push(...findings.made);
      if (findings.changed.length > 0) found.push([span, findings]);
    }
    const reports: FileReport[] = [];
    // The last first, so that each finds the files as it left them.
    for (const [span, findings] of found.reverse()) {
      const undone = span.closing.late
        ? await this.doubt(findings)
        : await this.undo(span, findings, result, answersItself);
      reports.unshift(await this.conclude(span, findings, undone, result));
    }
    for (const report of reports) await this.attempt.report({ ...report, told: answersItself || undefined });
    await this.checkLinks(spans, result, answersItself);
    return Object.assign(result, { before: await this.plain(before), after: await this.plain(result.after) });
  }

  private async doubt({ before, breached, outside }: Findings): Promise<string[]> {
    const why = `The step "${this.attempt.step}" was cut off and nobody saw it end, so it is not known who changed them`;
    await this.ask(new Map([...asIn(before, outside), ...breached]), why, breached.size === 0 || undefined);
    return [];
  }

  /** Gives the paths that were put back. */
  private async undo(span: Span, findings: Findings, result: Guarded, answersItself: boolean): Promise<string[]> {
    const { attempt, policy } = this;
    const { before, breached, rivalFor } = findings;
    const contested = those(breached, (path) => rivalFor(path) !== undefined);
    const [first = ""] = contested.keys();
    const why = `Beside the step "${attempt.step}", ${rivalFor(first)} was at work, which is free to change them`;
    await this.ask(contested, why);
    const files = those(breached, (path) => !contested.has(path));
    if (files.size === 0) return [];
    if (!attempt.mayRepair) {
      attempt.host.warn(
        `The step "${attempt.step}" changed what it may not, and that stays as it is: ${listed([...files.keys()])}.`,
      );
      return [];
    }
    await attempt.assertOwner();
    const { root, rules } = this.snapshots;
    const snapshots = openRunSnapshots(attempt.host.project, root, rules, { since: span.opening.position });
    const { undone, changedSince, notUndone } = await repair(snapshots, { step: attempt.step, span, before, files });
    const overwritten = those(files, (path) => changedSince.has(path));
    await this.ask(overwritten, `The step "${attempt.step}" changed them, and so has someone else since`);
    const isCheckout = notUndone?.reason === "checkout";
    // A checkout in a project that is only being read is the person's own business.
    if (notUndone && !(isCheckout && policy.readOnly)) {
      result.notUndone ??= notUndone;
      if (!answersItself) await this.unsettle(isCheckout ? files : new Map(), notUndone.message);
    }
    return undone;
  }

  /** Adds a span to the result, and gives what goes on record. */
  private async conclude(span: Span, findings: Findings, undone: string[], result: Guarded): Promise<FileReport> {
    const { snapshots, policy } = this;
    const { tree, late } = span.closing;
    const isUndone = new Set(undone);
    const stays = (path: string): boolean => !isUndone.has(path);
    const noticed = (policy.readOnly ? findings.changed : findings.noticed).filter(stays);
    const reverted = [...asIn(findings.before, undone), ...those(findings.breached, (path) => isUndone.has(path))];
    const repaired = undone.length > 0 ? await snapshots.edit(tree, reverted) : tree;
    const start = noticed.length > 0 ? await snapshots.edit(findings.before, asIn(tree, noticed)) : findings.before;
    const [before, after] = [await this.plain(start), await this.plain(repaired)];
    const patch =
      undone.length > 0 ? await this.keep(repaired, tree, result.patch ? span.opening.at : undefined) : undefined;
    for (const path of await pathsBetween(snapshots, before, after)) result.changed.add(path);
    for (const path of late ? [] : findings.outside) result.outside.add(path);
    for (const path of undone) result.undone.add(path);
    if (result.after === tree) result.after = repaired;
    result.patch ??= patch;
    const some = (paths: string[]): string[] | undefined => (paths.length > 0 ? paths : undefined);
    return {
      root: snapshots.root,
      before,
      after,
      late,
      undone: some(undone),
      ...(patch && { patch, patched: { before: repaired, after: tree } }),
      noticed: some(noticed),
    };
  }

  private async checkLinks(spans: readonly Span[], result: Guarded, answersItself: boolean): Promise<void> {
    const changed = await changedLinkedFiles(this.snapshots.root, spans[0]?.opening.linked);
    if (changed.length === 0) return;
    const notUndone = stuck(changed, "a link leads to them, and no snapshot reaches there.");
    result.notUndone ??= notUndone;
    if (!answersItself) await this.unsettle(new Map(), notUndone.message);
  }

  /** Has a person decide on those of the files that still differ from what they should hold. */
  private async ask(files: Files, why: string, unprotected?: true): Promise<void> {
    if (files.size === 0) return;
    const { tree } = await this.snapshots.take();
    const paths = await pathsBetween(this.snapshots, tree, await this.snapshots.edit(tree, files));
    if (paths.length === 0) return;
    const what = `These files had to stay as they were, and have changed: ${listed(paths, 20)}`;
    await this.unsettle(files, `${what}. ${why}. Nothing was undone.`, unprotected);
  }

  private async unsettle(files: Files, message: string, unprotected?: true): Promise<void> {
    const { root, rules } = this.snapshots;
    const { tree: found } = await this.snapshots.take();
    const restored = await this.snapshots.edit(found, files);
    await this.attempt.unsettle({ root, include: rules.include, found, restored, unprotected, message });
  }

  /** A tree without the ignored files that only this step's protection covers, so that it compares with the run's others. */
  private async plain(tree: string): Promise<string> {
    const usual = this.attempt.snapshots(this.snapshots.root);
    if (usual.rules.include.length === this.snapshots.rules.include.length) return tree;
    const asked = pathSet(this.policy.protection?.asked ?? []);
    const extra = (await usual.list(tree)).filter((path) => asked.has(path) && !usual.covers(path));
    return extra.length > 0 ? usual.edit(tree, asIn(EMPTY_TREE, extra)) : tree;
  }

  /** The snapshots hold the same, so a failure is only a warning. `mark` tells a step's further patches apart. */
  private async keep(repaired: string, tree: string, mark: number | undefined): Promise<string | undefined> {
    const { attempt, snapshots } = this;
    const name = [fileNameFor(attempt.step), attempt.attempt, mark ?? [], "patch"].flat().join(".");
    // Outside the artifact folder, where it would count as a read-only goal's progress.
    const file = join(runPaths(attempt.host.project, attempt.runId).directory, "undone", name);
    try {
      await keepPatch(snapshots, repaired, tree, file);
      return file;
    } catch (error) {
      attempt.host.warn(`What was undone in ${attempt.step} could not be kept as ${file}: ${messageOf(error)}`);
      return undefined;
    }
  }
}
