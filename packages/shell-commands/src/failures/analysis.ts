import { isCheck } from "../looks-like-check.js";
import { SHELL } from "../programs.js";
import { shellWord } from "../read-shell.js";
import { parseShell } from "../syntax/parse.js";
import {
  type Chain,
  type Command,
  type Compound,
  commandsIn,
  type List,
  type Pipeline,
  type Simple,
  type Span,
  simpleCommandsIn,
  stagesIn,
} from "../syntax/tree.js";
import {
  cleanUpsIn,
  fateOf,
  isOutputJudged,
  mentionsStatus,
  readsStatus,
  type ShellOptions,
  withOptions,
} from "./handling.js";
import * as rewrite from "./rewrite.js";
import { callOf, canFail, isCallOf, isViewer, judges, leaves, replacesShell, searches } from "./roles.js";

export type Cause = "later-command" | "pipe";

export interface Analysis {
  readonly strict: string;
  /** The commands whose verdict is lost. */
  readonly hidden: readonly { readonly command: string; readonly cause: Cause }[];
}

/** One shell process: the outermost, a subshell or a stage of a pipe. */
interface Shell {
  options: ShellOptions;
  hasNotes: boolean;
}

/** These take a closed pipe for an error of their own, so their status is not that of SIGPIPE. */
const IGNORES_SIGPIPE = /^(node|tsx|deno|bun|python[\d.]*|ruby|php|java|npm|pnpm|yarn|make|cargo|go)( |$)/;
const STOPS_READING = /^(head( |$)|sed .*\dq)/;

/** The `exit` and `exec` commands that would end the shell which runs `list`. */
function exitsOf(list: List): Simple[] {
  const pipelines = list.flatMap((chain) => (chain.inBackground ? [] : chain.pipelines));
  return pipelines.flatMap(({ stages }) => (stages.length === 1 ? stages.flatMap(exitsIn) : []));
}

function exitsIn(command: Command): Simple[] {
  if (command.kind === "simple") return command.words[0]?.text === "exit" || replacesShell(command) ? [command] : [];
  return command.kind === "subshell" ? [] : exitsOf([...command.conditions, ...command.bodies].flat());
}

/** Walks the commands whose failure nothing handles. `lost` says what would discard the status of the part at hand. */
class Walk {
  readonly edits: rewrite.Edit[] = [];
  readonly hidden: (Analysis["hidden"][number] & Span)[] = [];
  needsPrelude = false;
  private readonly readingFunctions: ReadonlySet<string>;
  private readonly freeDescriptors: readonly number[];
  private readonly kills: boolean;

  constructor(
    private readonly text: string,
    list: List,
  ) {
    const all = stagesIn(list).flatMap(commandsIn);
    const reading = all.filter((each) => each.kind === "function" && commandsIn(each).some(mentionsStatus));
    this.readingFunctions = new Set(reading.map(({ words }) => words[0]?.text ?? ""));
    this.freeDescriptors = [9, 8, 7, 6, 5, 4, 3].filter((fd) => !new RegExp(`\\b${fd}[<>]|(&|fd/)${fd}\\b`).test(text));
    this.kills = all.some((each) => isCallOf(each, /^p?kill/));
  }

  /** Walks what runs in a shell of its own. Gives whether that may end with a failure. */
  process(inside: List | Compound, options: ShellOptions, lost: Cause | undefined): boolean {
    const shell: Shell = { options, hasNotes: false };
    const status = lost ? "0" : "$?";
    const list = "kind" in inside ? inside.bodies.flat() : inside;
    if ("kind" in inside) this.compound(inside, shell, lost);
    else this.list(inside, shell, lost);
    const exits = "kind" in inside ? exitsIn(inside) : exitsOf(inside);
    const mayFail = shell.hasNotes || exits.length > 0 || shell.options.onError === "stop";
    if (lost && !shell.hasNotes && mayFail) for (const stage of stagesIn(list)) this.report(stage, [stage], lost);
    if (!shell.hasNotes && !(lost && mayFail)) return !lost;
    this.edits.push(...exits.flatMap(rewrite.leavingWithFailure));
    if ("kind" in inside) this.edits.push(rewrite.endingWithFailure(inside, status, false), rewrite.inSubshell(inside));
    else {
      const span = { start: list[0]?.start ?? 0, end: list.at(-1)?.end ?? 0 };
      this.edits.push(rewrite.endingWithFailure(span, status, list.at(-1)?.inBackground ?? false));
    }
    return true;
  }

  private list(list: List, shell: Shell, lost: Cause | undefined): void {
    const cleanUps = cleanUpsIn(list);
    for (const [at, chain] of list.entries()) {
      const later = list.slice(at + 1);
      const first = chain.pipelines[0]?.stages[0];
      const { program, args = [] } = callOf(first) ?? {};
      if (program === "set") shell.options = withOptions(shell.options, args);
      if (program === "trap" && args.includes("ERR")) shell.options = { onError: "manual", ...shell.options };
      if (shell.options.onError === "manual" || chain.inBackground) continue;
      if (cleanUps.has(chain) || isOutputJudged(chain, later)) continue;
      if (!readsStatus(later, this.readingFunctions)) this.chain(chain, shell, later[0] ? "later-command" : lost);
      else if (!later[0]?.pipelines.some(({ stages }) => stages.some(expectsFailure)))
        this.chain(chain, shell, undefined);
    }
  }

  private chain(chain: Chain, shell: Shell, lost: Cause | undefined): void {
    for (const [at, pipeline] of chain.pipelines.entries()) {
      const fate = fateOf(chain, at);
      if (fate === "handled") continue;
      const isLast = at === chain.pipelines.length - 1;
      // `set -e` lets all but the last pipeline of a chain fail, and one with `!`.
      const stops = shell.options.onError === "stop" && isLast && !pipeline.isNegated;
      this.pipeline(pipeline, shell, fate === "acted-on" ? undefined : lost, { stops, isLast });
    }
  }

  private pipeline(pipeline: Pipeline, shell: Shell, lost: Cause | undefined, place: Place): void {
    const { stages, isNegated } = pipeline;
    const last = stages.at(-1);
    if (!last) return;
    const isInPlace = stages.length === 1 && !isNegated && last.kind !== "simple" && last.kind !== "subshell";
    const cause = place.stops ? undefined : lost;
    if (isInPlace) {
      this.compound(last, shell, lost);
      return;
    }
    if (stages.length === 1 && last.kind === "simple" && (leaves(last) || replacesShell(last))) {
      this.script(last);
      return;
    }
    // Where `&&` follows, the status must stay what it was.
    const lastMayFail = isNegated || this.stage(last, shell.options, place.isLast ? cause : undefined);
    const restMayFail = !isNegated && stages.length > 1 && this.pipe(stages, shell.options);
    if (!cause || !(lastMayFail || restMayFail)) return;
    if (isNegated) this.hidden.push({ ...pipeline, command: this.textOf(pipeline), cause });
    else if (last.kind === "simple" || !place.isLast) this.report(pipeline, [last], cause);
    this.edits.push(rewrite.noted(pipeline));
    shell.hasNotes = this.needsPrelude = true;
  }

  private compound(command: Compound, shell: Shell, lost: Cause | undefined): void {
    // A function may be called where its failure is handled.
    if (command.kind === "function") return;
    if (command.kind !== "loop") for (const body of command.bodies) this.list(body, shell, lost);
    else if (!readsStatus(command.conditions[0] ?? [], this.readingFunctions))
      this.list(command.bodies.flat(), shell, lost ?? "later-command");
  }

  /** Gives whether the command may end with a failure. */
  private stage(command: Command, options: ShellOptions, lost: Cause | undefined): boolean {
    if (command.kind === "subshell") return this.process(command.bodies.flat(), options, lost);
    if (command.kind !== "simple") return this.process(command, options, lost);
    this.script(command);
    return canFail(command) && !(this.kills && isCallOf(command, /^wait\b/));
  }

  /** Makes the stages count that only viewers follow. Gives whether there are any. */
  private pipe(stages: readonly Command[], options: ShellOptions): boolean {
    const [output, statuses] = this.freeDescriptors;
    const [last, ...earlier] = stages.toReversed();
    if (options.pipefail || this.text.includes("PIPESTATUS") || stages.some(mentionsStatus)) return false;
    if (!last || !isViewer(last) || !output || !statuses) return false;
    const source = earlier.find((stage) => !isViewer(stage) && !searches(stage)) ?? stages[0] ?? last;
    const counted = stages
      .slice(stages.indexOf(source), -1)
      .filter((stage) => this.stage(stage, options, "pipe") && (stage === source || !searches(stage)));
    if (counted.length === 0) return false;
    if (source.kind === "simple") this.report(source, [source], "pipe");
    const writers = simpleCommandsIn([source]);
    const some = writers.some((each) => isCallOf(each, IGNORES_SIGPIPE)) ? "some" : undefined;
    const drains = writers.some(isCheck) && !searches(source) ? "all" : some;
    const described = stages.map((stage): rewrite.Stage => {
      const passesUpTo = counted.includes(stage) ? Number(searches(stage)) : undefined;
      return { ...stage, passesUpTo, drains: stage !== source && isCallOf(stage, STOPS_READING) ? drains : undefined };
    });
    this.edits.push(...rewrite.withPipefail(described, statuses, output));
    return true;
  }

  /** The text of `sh -c`, if it is all there to be read. */
  private script(command: Simple): void {
    const { program = "", args = [] } = callOf(command) ?? {};
    const flag = args.findIndex((arg) => /^-[a-z]+$/.test(arg) && arg.includes("c"));
    const word = command.words[command.words.length - args.length + flag + 1];
    const isOption = (arg: string): boolean => /^([-+].*|pipefail|errexit|nounset)$/.test(arg);
    if (!SHELL.test(program) || flag < 0 || !word?.isLiteral || !args.slice(0, flag).every(isOption)) return;
    const { strict, hidden } = analyse(word.text, withOptions({}, args.slice(0, flag + 1)));
    this.hidden.push(...hidden.map((each) => ({ ...word, ...each })));
    if (strict !== word.text) this.edits.push({ ...word, before: "", after: "", replacement: shellWord(strict) });
  }

  private report(span: Span, commands: readonly Command[], cause: Cause): void {
    if (simpleCommandsIn(commands).some(judges)) this.hidden.push({ ...span, command: this.textOf(span), cause });
  }

  private textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }
}

interface Place {
  /** `set -e` ends the shell if the pipeline fails. */
  readonly stops: boolean;
  /** No `&&` or `||` follows. */
  readonly isLast: boolean;
}

/** As in `a; test $? = 1`. */
function expectsFailure(command: Command): boolean {
  return isCallOf(command, /^(test|\[\[?) \$\? (!= 0|-ne 0|-gt 0|(==?|-eq) [1-9])/);
}

/** Longer text is left as it is: some of the look-ahead takes quadratic time, and an argument's length is limited. */
const LONGEST_COMMAND = 32 * 1024;
const LONGEST_ARGUMENT = 120 * 1024;

export function analyse(text: string, options: ShellOptions = {}): Analysis {
  const list = text.length > LONGEST_COMMAND ? undefined : parseShell(text);
  if (!list || text.includes("_strict_")) return { strict: text, hidden: [] };
  const walk = new Walk(text, list);
  walk.process(list, options, undefined);
  const strict = (walk.needsPrelude ? rewrite.PRELUDE : "") + rewrite.applyEdits(text, walk.edits);
  const hidden = walk.hidden.sort((a, b) => a.start - b.start).map(({ command, cause }) => ({ command, cause }));
  return { strict: Buffer.byteLength(strict) > LONGEST_ARGUMENT ? text : strict, hidden };
}
