import { z } from "zod";
import { protectionSchema } from "../contracts/protection.js";

/** What a step may do to the files. */
export const policySchema = z.object({
  /** A change to these is undone. */
  protection: protectionSchema.optional(),
  /** Path-set patterns. A change to any other path is the step's fault, and is left for its run to judge. */
  writes: z.array(z.string()).optional(),
  /**
   * The step may change nothing. `undo`: what it changed is undone. `name`: nothing suggests that it can write, so a
   * change is more likely a person's, and is only named.
   */
  readOnly: z.enum(["undo", "name"]).optional(),
  /** A file that it may change in any case. */
  exempt: z.string().optional(),
});
export type Policy = z.infer<typeof policySchema>;

export const mayWrite = ({ readOnly, writes }: Policy): boolean => !readOnly && writes?.length !== 0;
