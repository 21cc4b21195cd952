import type { TaskListOptions } from "./format.js";
import type { ListedTask, TaskList } from "./schema.js";

export { checkTasks } from "./check.js";
export { TaskListError, type TaskListErrorCode } from "./error.js";
export type { ListEntry, ListSource, Mark, ParsedList, TaskListFormat, TaskListOptions } from "./format.js";
export * from "./schema.js";

// All synchronous. Import this entry lazily; `@dogged/task-lists/schema` is the cheap one.
export declare function readTaskList(bytes: Uint8Array, options: TaskListOptions): TaskList;
export declare function markTask(bytes: Uint8Array, id: string, done: boolean, options: TaskListOptions): Uint8Array;
export declare function restoreMarks(before: Uint8Array, after: Uint8Array, options: TaskListOptions): Uint8Array;
export declare function formatTaskList(tasks: readonly ListedTask[]): string;
