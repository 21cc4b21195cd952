import { appendFile } from "node:fs/promises";
import type { Observer } from "@dogged/core/plugin";

/** Adds a line to the file that STOP_LOG names whenever a run ends or needs a person. */
export const stopLog: Observer = {
  name: "stop-log",
  async onEvent(event, run): Promise<void> {
    const file = process.env.STOP_LOG;
    if (file && event.type === "run.stopped") await appendFile(file, `${run.id} ${event.status}\n`);
  },
};
