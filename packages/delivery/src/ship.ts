import { existsSync } from "node:fs";
import {
  assertNoFollowUp,
  checkoutAt,
  defineOperation,
  type OperationContext,
  PROGRAM,
  type RunView,
  runIdSchema,
} from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { commitAt } from "@dogged/workspace";
import { z } from "zod";
import { OPTION_FIELDS, optionsSchema } from "./options.js";

/** The commits that an agent has made in a worktree are a part of its work. */
async function baseOf({ worktree }: RunView, { runtime: { host } }: OperationContext): Promise<string> {
  const own =
    worktree !== undefined && existsSync(worktree) ? await commitAt(checkoutAt(host, worktree), "HEAD") : undefined;
  const checkout = checkoutAt(host);
  const isAhead =
    own && (await commitAt(checkout, own)) && (await checkout.text(["rev-list", "--count", `HEAD..${own}`])) !== "0";
  return isAhead ? own : "HEAD";
}

export const ship = defineOperation({
  name: "ship",
  description: "Commit the work of a run that has succeeded to a branch, and open its pull request if you ask.",
  input: z.strictObject({
    id: runIdSchema,
    ...optionsSchema.shape,
    branch: optionsSchema.shape.branch.describe("The branch that gets the commit (default: dogged/ID)"),
  }),
  runField: "id",
  callers: ["person", "chat", "page"],
  needsConfig: true,
  fields: OPTION_FIELDS,
  command: {
    group: "Review the work",
    rank: 2,
    examples: ["ship last --branch fix-login", "ship last --pr --follow-up"],
  },
  async drive({ id, ...given }, context) {
    const { runtime, watch } = context;
    const [view, state] = [await runtime.status(id), await runtime.state(id)];
    const refuse = (code: string, why: string): never => {
      throw new DoggedError(code, `Run ${id} ${why}, so it has nothing to ship.`, { hint: `${PROGRAM} status ${id}` });
    };
    if (!state.worked || view.imported || view.status === "cancelled" || view.status === "superseded")
      refuse("not-succeeded", view.imported ? "was imported" : `has not succeeded (it is ${view.status})`);
    await assertNoFollowUp(runtime.host, id, "ship");
    const isDelivered = state.extended?.delivery !== undefined;
    const work = view.readOnly ? undefined : await context.wholeChange(id);
    if (!isDelivered && (!work || work.before === work.after)) refuse("no-changes", "has changed no file");
    const { before = "", after = "" } = work ?? {};
    const usual = optionsSchema.parse(isDelivered ? {} : (runtime.host.defaults.settings ?? {}));
    const options = { ...usual, ...given };
    return runtime.resume(
      id,
      { options, amendments: { ship: { before, after, base: await baseOf(view, context) } }, indirect: true },
      watch,
    );
  },
});
