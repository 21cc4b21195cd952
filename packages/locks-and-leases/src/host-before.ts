import { constants } from "node:os";

/** How the process reacts to signals just before proper-lockfile loads. Only `lockfile.ts` may import this. */
export const hostBefore = {
  emit: process.emit,
  reallyExit: Reflect.get(process, "reallyExit") as unknown,
  listeners: new Map(Object.keys(constants.signals).map((name) => [name, process.listeners(name as NodeJS.Signals)])),
};
