import { type PrepareContext, type VerifierOptions, verifierOptionsSchema } from "@dogged/core";
import { z } from "zod";
import { texts } from "../file/fields.js";

const { shape } = verifierOptionsSchema;
const like = (field: z.ZodType): z.ZodOptional<typeof texts> => texts.optional().describe(field.description ?? "");

/** What a node may ask of a verdict beyond its checks. */
export const verifierFields = z.object({
  hiddenChecks: like(shape.hiddenChecks),
  hiddenCheck: texts.optional().describe("The same as `hiddenChecks`."),
  testReports: like(shape.testReports),
  testReport: texts.optional().describe("The same as `testReports`."),
  allowFailing: like(shape.allowFailing),
  passes: shape.passes,
  requireNewTest: shape.requireNewTest,
});
type Fields = z.infer<typeof verifierFields>;

/** A list that has two names. */
export function joined(one: string[] | undefined, many: string[] | undefined): string[] | undefined {
  return (one ?? many) && [...(one ?? []), ...(many ?? [])];
}

/** Parts a node's fields into the verifier's options, with only those that are given, and the rest. */
export function takeVerifierOptions<Rest extends Fields>(
  fields: Rest,
  context: PrepareContext,
): [VerifierOptions, Omit<Rest, keyof Fields>] {
  const { hiddenCheck, hiddenChecks, testReport, testReports, allowFailing, passes, requireNewTest, ...rest } = fields;
  for (const [key, commands = []] of Object.entries({ hiddenCheck, hiddenChecks }))
    for (const command of commands) context.command([key], command);
  const lists = { hiddenChecks: joined(hiddenCheck, hiddenChecks), testReports: joined(testReport, testReports) };
  const given = Object.entries({ ...lists, allowFailing, passes, requireNewTest });
  return [Object.fromEntries(given.filter(([, value]) => value !== undefined)), rest];
}

/** `own`, with the config's settings for what it leaves open. */
export function withDefaults(own: VerifierOptions, { defaults }: PrepareContext["host"]): VerifierOptions {
  return { ...verifierOptionsSchema.parse(defaults), ...own };
}
