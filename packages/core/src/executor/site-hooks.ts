import type { RunOptions } from "@dogged/supervisor";
import type { CallContext } from "../contracts/executor.js";

/** What a call's site is asked and told around the process in `directory`. */
export function siteHooks(
  site: CallContext,
  directory: string,
): Pick<RunOptions, "beforeAct" | "beforeStart" | "onEnd"> {
  return {
    beforeAct: () => site.assertOwner(),
    async beforeStart(): Promise<void> {
      while (await site.witness?.renew(directory)) await site.assertOwner();
    },
    onEnd: async () => site.witness?.end(directory),
  };
}
