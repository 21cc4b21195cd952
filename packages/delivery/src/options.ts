import { durationSchema, type FieldOptions, type Host } from "@dogged/core";
import { z } from "zod";

export const optionsSchema = z.object({
  branch: z.string().min(1).optional().describe("Work in a worktree, and commit the verified result to this branch"),
  base: z.string().min(1).optional().describe("The branch or commit to start from (default: the current commit)"),
  pr: z.boolean().optional().describe("Push the branch, and open a pull request"),
  followUp: z.boolean().optional().describe("Then answer its failed checks, reviews and conflicts until it is green"),
});
export type DeliveryOptions = z.infer<typeof optionsSchema>;

const group = "Delivery";
export const OPTION_FIELDS: Readonly<Record<keyof DeliveryOptions, FieldOptions>> = {
  branch: { flag: "--branch <name>", group },
  base: { flag: "--base <ref>", group },
  pr: { group },
  followUp: { group },
};

export const settingsSchema = z.strictObject({
  remote: z.string().min(1).optional().describe("The git remote to push to"),
  maxRounds: z.int().positive().default(3).describe("Follow-up rounds before a person is needed"),
  maxWait: durationSchema.describe("How long a follow-up waits for the forge (default: 24h)"),
});
export type DeliverySettings = z.infer<typeof settingsSchema>;

export const settingsOf = ({ defaults }: Host): DeliverySettings =>
  settingsSchema.parse(defaults.settings?.delivery ?? {});
