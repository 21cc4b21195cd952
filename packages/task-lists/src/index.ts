export { checkTasks } from "./check.js";
export { TaskListError, type TaskListErrorCode } from "./error.js";
export type { ListEntry, ListSource, Mark, OtherMark, ParsedList, TaskListFormat, TaskListOptions } from "./format.js";
export { markTask, restoreMarks } from "./mark.js";
export { formatTaskList } from "./markdown/write.js";
export { readTaskList } from "./read.js";
export * from "./schema.js";
