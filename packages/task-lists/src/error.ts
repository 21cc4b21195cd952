import { DoggedError, type DoggedErrorOptions } from "@dogged/errors";
import { plainText } from "@dogged/text";

export type TaskListErrorCode =
  | "dependency-cycle"
  | "unknown-dependency"
  | "repeated-id"
  | "no-tasks"
  | "list-too-large"
  | "invalid-list"
  | "not-text"
  | "unknown-tag"
  | "unknown-task";

export interface TaskListErrorOptions extends DoggedErrorOptions {
  readonly file: string;
  /** Left out, or 0, where no line is to blame. */
  readonly line?: number | undefined;
}

/** `tasks.md:3: what`, with nothing in it that a terminal would obey. */
export function located(file: string, line: number | undefined, what: string): string {
  return plainText(`${file}${line ? `:${line}` : ""}: ${what}`);
}

/** Why a list is refused. The message starts with the file and the line. */
export class TaskListError extends DoggedError<TaskListErrorCode> {
  override readonly name: string = "TaskListError";
  readonly file: string;
  readonly line: number | undefined;

  constructor(code: TaskListErrorCode, what: string, { file, line, hint, cause }: TaskListErrorOptions) {
    super(code, located(file, line, what), { hint: plainText(hint), cause });
    this.file = file;
    this.line = line || undefined;
  }
}
