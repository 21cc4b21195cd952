import type { FieldPath } from "@dogged/core";
import { normalizePattern } from "@dogged/path-set";
import type { CommonFields } from "../file/fields.js";
import { quote } from "../file/problem.js";
import type { GraphNode } from "../graph.js";
import { type Place, reporterAt } from "./context.js";
import { parsedAt, type Report } from "./problems.js";
import type { References } from "./scope.js";

type Common = Omit<GraphNode, "id" | "kind" | "definition" | "rank" | "workspace">;

/** A pattern that holds a template is checked once it is rendered. */
export function checkPatterns(patterns: readonly string[], at: FieldPath, report: Report): string[] {
  return patterns.map((pattern, index) =>
    pattern.includes("{{") ? pattern : (parsedAt([...at, index], report, () => normalizePattern(pattern)) ?? pattern),
  );
}

export function checkEnv(env: Readonly<Record<string, string>>, references: References, report: Report): void {
  for (const [name, value] of Object.entries(env)) {
    if (!/^[A-Za-z_]\w*$/.test(name)) report(["env", name], `${quote(name)} cannot be the name of a variable.`);
    references.template(["env", name], value);
  }
}

export async function freezeSpecs(spec: NonNullable<CommonFields["spec"]>, place: Place): Promise<Common> {
  const { compilation } = place;
  const report = reporterAt(place);
  const { files, strict } = Array.isArray(spec) ? { files: spec, strict: false } : spec;
  const specs: string[] = [];
  for (const file of files) {
    const key = await compilation.spec(file, report);
    if (key) specs.push(key);
    if (key && strict && compilation.specs[key]?.requirements.length === 0) {
      report(
        ["spec"],
        `${file} has no requirement to give evidence for. Write them as a list, or with ids such as REQ-1.`,
      );
    }
  }
  return { specs, strict: strict || undefined };
}

/** The fields that every kind has, in their frozen form. */
export function freezeCommon(fields: CommonFields, place: Place, references: References): Common {
  const { inherited } = place;
  const report = reporterAt(place);
  const { retry, isolate, env } = fields;
  const patterns = (key: "reads" | "writes"): string[] | undefined => {
    for (const [index, pattern] of fields[key]?.entries() ?? []) references.template([key, index], pattern);
    return fields[key] && checkPatterns(fields[key], [key], report);
  };
  if (fields.if) references.expression(["if"], fields.if);
  if (env) checkEnv(env, references, report);
  if (typeof isolate === "object") {
    references.command(["isolate", "setup"], isolate.setup ?? "");
    checkPatterns(isolate.copy ?? [], ["isolate", "copy"], report);
  }
  const { times = 0, delay = 0 } = typeof retry === "object" ? retry : { times: retry };
  return {
    if: fields.if,
    retry: retry === undefined ? undefined : { times, delayMs: delay },
    timeoutMs: fields.timeout ?? inherited.timeoutMs,
    env,
    reads: patterns("reads"),
    writes: patterns("writes"),
    isolate: isolate === undefined ? inherited.isolate : isolate === true ? {} : isolate || undefined,
    allowFailure: fields.allowFailure || undefined,
    external: fields.effects ? true : undefined,
    alwaysRun: fields.alwaysRun || undefined,
  };
}
