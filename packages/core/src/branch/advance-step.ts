import { advanceBranch, branchTip } from "@dogged/workspace";
import { z } from "zod";
import { outsideStep } from "./outside-step.js";
import { checkoutAt } from "./plan.js";

/** Makes a branch or moves it forward. If someone else has moved it, it stays, and `movedTo` says where it is. */
export const advanceStep = outsideStep({
  name: "branch-advance",
  input: z.object({ name: z.string(), found: z.string().optional(), to: z.string() }),
  value: z.object({ movedTo: z.string().optional() }),
  async run(move, attempt): Promise<{ movedTo?: string | undefined }> {
    const checkout = checkoutAt(attempt.host);
    await attempt.assertOwner();
    return (await advanceBranch(checkout, move)) ? {} : { movedTo: await branchTip(checkout, move.name) };
  },
});
