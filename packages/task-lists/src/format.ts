import type { ListedTask } from "./schema.js";

export interface TaskListOptions {
  /** The file's name or path, for messages. Its content decides the format. */
  readonly name: string;
  /** Which tag of a Task Master file. The default is `master`, or the only tag that has tasks. */
  readonly tag?: string | undefined;
  /** Tried before the built-in formats. */
  readonly formats?: readonly TaskListFormat[] | undefined;
}

export interface ListSource {
  /** The file without its byte order mark. Line endings are as in the file. */
  readonly text: string;
  readonly name: string;
  readonly tag?: string | undefined;
}

/** Where a done mark stands in `ListSource.text`, and what to put there. It is empty where the file has none yet. */
export interface Mark {
  readonly start: number;
  readonly end: number;
  readonly done: string;
  readonly open: string;
}

/** A mark that belongs to no entry, such as the box of a criterion. `restoreMarks` finds it again by its key. */
export interface OtherMark {
  readonly key: string;
  readonly mark: Mark;
  readonly done: boolean;
}

/** A task or a group as its file gives it. `needs` may name groups. With no `id`, it gets one from its title. */
export interface ListEntry extends Partial<ListedTask> {
  title: string;
  line: number;
  mark: Mark;
  /** An entry that is some entry's parent only groups. */
  parent?: ListEntry | undefined;
  /** The lowest starts first. The default is the parent's, or else last. */
  priority?: number | undefined;
  /** In a sequential list: it may run beside its neighbours that say the same. */
  parallel?: boolean;
  /** The lines on which `needs` are written, for refusals. */
  needLines?: ReadonlyMap<string, number>;
  /** The part of `context` that may say that tests are meant to fail. The default is all of it. */
  note?: string;
}

export interface ParsedList {
  readonly format: string;
  readonly title?: string | undefined;
  readonly branch?: string | undefined;
  /** Tasks and groups, in the file's order. */
  readonly entries: readonly ListEntry[];
  readonly otherMarks?: readonly OtherMark[];
  readonly warnings?: readonly string[];
  /** Each task follows those before it, unless it is `parallel`. */
  readonly sequential?: boolean;
  /** A group is ticked with its last task. */
  readonly ticksParents?: boolean;
}

/** A format only finds entries. Ids, groups, order, refusals and marking are the same for all. */
export interface TaskListFormat {
  /** Gives `undefined` for a file of another format, and throws a `TaskListError` for a faulty one of its own. */
  parse(source: ListSource): ParsedList | undefined;
}
