/** Offsets in the text that was parsed. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Word extends Span {
  /** Without its quotes. Expansions stay as they are written. */
  readonly text: string;
  /** It expands nothing, so `text` is what the program gets. */
  readonly isLiteral: boolean;
  /** It holds a command substitution. */
  readonly runsCommands: boolean;
}

export interface Redirection {
  /** With its file descriptor, if it names one: `>`, `2>&`, `<<`. */
  readonly operator: string;
  readonly target: Word;
}

export interface Simple extends Span {
  readonly kind: "simple";
  /** Assignments too. */
  readonly words: readonly Word[];
  readonly redirections: readonly Redirection[];
}

export interface Compound extends Span {
  readonly kind: "group" | "subshell" | "if" | "case" | "loop" | "function";
  /** The subject of a `case`, the words of a `for`, or the name of a function. */
  readonly words: readonly Word[];
  /** The lists whose status only chooses what runs next. */
  readonly conditions: readonly List[];
  readonly bodies: readonly List[];
  readonly redirections: readonly Redirection[];
}

export type Command = Simple | Compound;

export interface Pipeline extends Span {
  /** What joins it to the pipeline before. */
  readonly operator: "&&" | "||" | undefined;
  readonly isNegated: boolean;
  readonly stages: readonly Command[];
}

/** Pipelines that `&&` and `||` join. Its span includes a closing `&`, and no other separator. */
export interface Chain extends Span {
  readonly pipelines: readonly Pipeline[];
  readonly inBackground: boolean;
}

export type List = readonly Chain[];

export function stagesIn(list: List): Command[] {
  return list.flatMap(({ pipelines }) => pipelines.flatMap(({ stages }) => stages));
}

/** The command and all that are inside it. */
export function commandsIn(command: Command): Command[] {
  if (command.kind === "simple") return [command];
  return [command, ...stagesIn([...command.conditions, ...command.bodies].flat()).flatMap(commandsIn)];
}

export function simpleCommandsIn(commands: readonly Command[]): Simple[] {
  return commands.flatMap(commandsIn).filter((command) => command.kind === "simple");
}

/** The command, if the pipeline is nothing more. */
export function onlyCommandOf({ stages, isNegated }: Pipeline): Command | undefined {
  return stages.length === 1 && !isNegated ? stages[0] : undefined;
}
