import { clip, plainText, suggest } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";

/** Something wrong in a workflow file. Lines and columns count from 1. */
export interface Problem {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

export const MOST_PROBLEMS = 50;

function formatProblem({ file, line, column, message }: Problem): string {
  return plainText(`${file}:${line}:${column}: ${message}`);
}

export class InvalidWorkflowError extends DoggedError<"invalid-workflow"> {
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    super("invalid-workflow", problems.map(formatProblem).join("\n"), {
      hint: `Correct the file. \`${PROGRAM} validate FILE\` checks it without running anything.`,
    });
    this.problems = problems;
  }
}

export const quote = (text: string): string => JSON.stringify(clip(text, 80));

/** A sentence to follow a complaint about `word`: the likely meaning, or else the choices if they are few. */
export function advice(word: string, candidates: Iterable<string>): string {
  const known = [...candidates];
  const likely = suggest(word, known);
  if (likely !== undefined) return ` Did you mean ${quote(likely)}?`;
  return known.length > 0 && known.length <= 24 ? ` Choose from: ${known.join(", ")}.` : "";
}
