import {
  CHECK_FIELDS,
  DEFAULT_LIMITS,
  defineOperation,
  type Line,
  limitSettingsSchema,
  listed,
  styled,
  toLimits,
} from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { type Audit, audit, auditRequestSchema } from "@dogged/verifier";
import {
  checksSchema,
  describeFailingTests,
  describeFinding,
  describeTests,
  type Finding,
  hasPassed,
} from "@dogged/verifier/schema";
import { z } from "zod";
import { warnOfCheckPlace } from "./check-place.js";
import { verifierOptionsOf } from "./run/judging.js";

export interface AuditResult extends Audit {
  readonly strict: boolean;
}

const isFailure = ({ verdict, strict, concerns }: AuditResult): boolean =>
  verdict === "rejected" || (strict && concerns.length > 0);

const ADVICE: Readonly<Record<string, string>> = {
  "check-failed": "The checks ran in a copy of the project. If they only work among its own files, add --in-place.",
  "tests-lost": "If the change is meant to remove tests, name their files with --allow-edit.",
  "original-tests-fail": "If the change is meant to alter tests, name their files with --allow-edit.",
  "check-loosened": "If the change is meant to loosen a setting, name its file with --allow-edit.",
};

function auditLines(result: AuditResult, { inPlace }: { inPlace?: boolean | undefined }): Line[] {
  const { verdict, reasons, concerns, checks, changed, base, fixedTests, newTests } = result;
  const list = (title: string, findings: readonly Finding[]): Line[] =>
    findings.length > 0 ? [[styled("bold", title)], ...findings.map((each) => `- ${describeFinding(each)}`)] : [];
  const results = checks.flatMap((check): Line[] => {
    const tests = describeTests(check);
    const said = hasPassed(check) ? "" : describeFailingTests(check) || `${check.stdout}\n${check.stderr}`.trim();
    const status = hasPassed(check) ? styled("green", "passed") : styled("red", "failed");
    return [[status, ` ${check.command} (${tests ?? "by its exit code"})`], ...(said ? [[styled("dim", said)]] : [])];
  });
  const codes = new Set(reasons.map(({ code }) => code).filter((code) => !(inPlace && code === "check-failed")));
  const word = verdict === "rejected" ? "Rejected" : concerns.length > 0 ? "Accepted, with concerns" : "Accepted";
  const colour = isFailure(result) ? "red" : concerns.length > 0 ? "yellow" : "green";
  return [
    [
      styled(colour, word),
      `: ${changed.length} file${changed.length === 1 ? "" : "s"} changed since ${base.slice(0, 12)}.`,
    ],
    ...list("Reasons", reasons),
    ...list("Concerns", concerns),
    ...results,
    ...(fixedTests.length > 0 ? [`Now pass: ${listed(fixedTests)}`] : []),
    ...(newTests.length > 0 ? [`New tests: ${listed(newTests)}`] : []),
    ...[...codes].flatMap((code): Line[] => (ADVICE[code] ? [[styled("dim", ADVICE[code])]] : [])),
  ];
}

export const auditOperation = defineOperation({
  name: "audit",
  description:
    "Judge a change that is already in the files. Anyone may have made it. An audit changes no file and calls no agent.",
  input: z.strictObject({
    ...auditRequestSchema.shape,
    checks: checksSchema.optional().describe("A shell command that must pass (default: the config's)"),
    strict: z.boolean().optional().describe("Exit with 1 on a concern too"),
    checkTimeout: limitSettingsSchema.shape.checkTimeout,
  }),
  needsConfig: true,
  callers: ["person", "step"],
  fields: { ...CHECK_FIELDS, base: { flag: "--base <ref>" }, checkTimeout: { flag: "--check-timeout <duration>" } },
  command: {
    group: "Start here",
    rank: 7,
    mostUsed: ["checks", "base", "strict", "allowEdit"],
    examples: ['audit --check "npm test"', 'audit --base origin/main --check "npm test" --strict'],
    onInterrupt: "abort",
  },
  async run({ strict, checkTimeout, ...input }, { runtime: { host }, signal, cwd }): Promise<AuditResult> {
    const { defaults, env, project } = host;
    const checks = input.checks?.length ? input.checks : [...(defaults.checks ?? [])];
    if (checks.length === 0) {
      const hint = `${PROGRAM} audit --check "npm test" (or set \`checks\` in .dogged/config.yaml)`;
      throw new DoggedError("missing-checks", "An audit needs a check.", { hint });
    }
    warnOfCheckPlace(host, cwd, input.checkDir);
    const limits = { ...DEFAULT_LIMITS, ...defaults.limits, ...toLimits({ checkTimeout }) };
    const result = await audit({
      ...{ ...input, ...verifierOptionsOf(input, host), checks, env, signal, cwd: project.root },
      protect: [...(defaults.protect ?? []), ...(input.protect ?? [])],
      // The config is among the files that are judged, so it cannot excuse an edit of itself.
      allowEdit: [...(defaults.allowEdit?.concat("!.dogged/config.yaml") ?? []), ...(input.allowEdit ?? [])],
      timeoutMs: limits.checkTimeoutMs,
    });
    return { ...result, strict: strict ?? defaults.strict ?? false };
  },
  render: auditLines,
  exitCode: (result) => Number(isFailure(result)),
});
