import type { FieldPath } from "@dogged/core";
import { type Expression, partsOf } from "../expression/parse.js";
import { parseBare, parseTemplate } from "../expression/template.js";
import { FUNCTIONS } from "../expression/values.js";
import { advice, quote } from "../file/problem.js";
import { parsedAt, type Report, unknownNode } from "./problems.js";

const NODE_FIELDS: readonly string[] = ["output", "status", "reason", "message", "changed"];
const STATUSES = ["succeeded", "failed", "skipped", "cancelled"];
const RUN_FIELDS = ["id", "artifacts"];

/** What the nodes of one graph may refer to. */
export interface Scope {
  readonly args: readonly string[];
  readonly variables: readonly string[];
  /** The needs of each node of the graph. */
  readonly needs: ReadonlyMap<string, readonly string[]>;
  comesAfter(node: string, ancestor: string): boolean;
  /** The group whose body the graph is. */
  readonly outer?: Reader | undefined;
}

/** A node, as something that reads values. Without an id it stands at the end of the graph, and sees all of it. */
export interface Reader {
  readonly scope: Scope;
  readonly id?: string | undefined;
  readonly uses?: Set<string>;
}

function fieldProblem(path: readonly string[], depth: number, fields: readonly string[]): string | undefined {
  const [parent, field] = [path.slice(0, depth).join("."), path[depth]];
  if (field === undefined) return `\`${parent}\` needs a field: ${fields.join(", ")}.`;
  return fields.includes(field) ? undefined : `\`${parent}\` has no ${quote(field)}.${advice(field, fields)}`;
}

/** Follows a reference outwards to the scope that defines it, and notes the use in each node on the way. */
function referenceProblem(path: readonly string[], reader: Reader): string | undefined {
  const [root = "", name = ""] = path;
  const candidates: Iterable<string>[] = [];
  for (let at: Reader | undefined = reader; at; at = at.scope.outer) {
    const { scope, id } = at;
    at.uses?.add(path.slice(0, root === "nodes" ? 3 : root === "args" || root === "run" ? 2 : 1).join("."));
    if (scope.variables.includes(root)) return root === "previous" ? previousProblem(path, scope) : undefined;
    if (root === "nodes" && scope.needs.has(name)) {
      if (id === undefined || scope.comesAfter(id, name)) return fieldProblem(path, 2, NODE_FIELDS);
      if (id === name) return `${quote(id)} cannot read its own result.`;
      return `${quote(id)} reads ${quote(name)}, which may not have run yet. Add it to the needs of ${quote(id)}.`;
    }
    candidates.push(root === "nodes" ? scope.needs.keys() : scope.variables);
  }
  const known = (): string[] => candidates.flatMap((names) => [...names]);
  if (root === "nodes") return unknownNode(name, known());
  if (root === "run") return fieldProblem(path, 1, RUN_FIELDS);
  if (root !== "args") return `Unknown name ${quote(root)}.${advice(root, ["args", "nodes", "run", ...known()])}`;
  if (reader.scope.args.includes(name)) return undefined;
  return `No argument ${quote(name)} is declared under \`args\`.${advice(name, reader.scope.args)}`;
}

function previousProblem(path: readonly string[], { needs }: Scope): string | undefined {
  const name = path[1];
  if (name === undefined) return undefined;
  return needs.has(name) ? fieldProblem(path, 2, NODE_FIELDS) : unknownNode(name, needs.keys());
}

/** A comparison with a status that does not exist never holds, and would skip its node without a word. */
function statusProblem(reference: Expression, value: Expression): string | undefined {
  if (reference.type !== "path" || value.type !== "literal" || typeof value.value !== "string") return undefined;
  const [root, , field] = reference.path;
  const isStatus = (root === "nodes" || root === "previous") && field === "status";
  if (!isStatus || STATUSES.includes(value.value)) return undefined;
  return `A finished node's status is never ${quote(value.value)}.${advice(value.value, STATUSES)}`;
}

function problemOf(part: Expression, reader: Reader): string | undefined {
  if (part.type === "binary" && (part.operator === "==" || part.operator === "!=")) {
    const [left, right] = part.operands;
    return statusProblem(left, right) ?? statusProblem(right, left);
  }
  if (part.type === "path") return referenceProblem(part.path, reader);
  if (part.type !== "call") return undefined;
  const known = FUNCTIONS.get(part.name);
  if (!known) return `Unknown function ${quote(part.name)}.${advice(part.name, FUNCTIONS.keys())}`;
  return known.length === part.operands.length ? undefined : `${part.name} takes ${known.length} in its parentheses.`;
}

/** Checks the texts of one node. */
export type References = Record<"template" | "expression" | "command", (at: FieldPath, text: string) => void>;

/** Braces that name nothing of the workflow's, as in `--format '{{.Id}}'`, are the command's own. */
function templateInCommand(text: string, reader: Reader): string | undefined {
  if (!text.includes("{{")) return undefined;
  const names = new Set(["item", "index", "round"]);
  for (let at: Reader | undefined = reader; at; at = at.scope.outer) {
    for (const name of at.scope.variables) names.add(name);
  }
  const isOurs = (inner: string): boolean =>
    /(?<![\w.$])(?:args|nodes|run|previous)[.[]/.test(inner) ||
    (inner.match(/(?<![\w.$])[A-Za-z_][\w-]*/g) ?? []).some((word) => names.has(word));
  return text.match(/\{\{[^{}]*\}\}/g)?.find(isOurs);
}

export function referencesOf(reader: Reader, report: Report): References {
  /** The variable names the same folder as `run.artifacts`, which a rerun does not inherit. */
  const noteArtifacts = (text: string): void => {
    if (text.includes("DOGGED_ARTIFACTS")) referenceProblem(["run", "artifacts"], reader);
  };
  const check = (at: FieldPath, expression: Expression, excerpt: string): void => {
    for (const part of partsOf(expression)) {
      const problem = problemOf(part, reader);
      if (problem) report(at, problem, excerpt);
    }
  };
  return {
    template(at, text): void {
      noteArtifacts(text);
      for (const part of parsedAt(at, report, () => parseTemplate(text)) ?? []) {
        if (typeof part !== "string") check(at, part.expression, part.source);
      }
    },
    expression(at, text): void {
      const expression = parsedAt(at, report, () => parseBare(text));
      if (expression) check(at, expression, text);
    },
    command(at, text): void {
      noteArtifacts(text);
      const found = templateInCommand(text, reader);
      if (!found) return;
      const fix = `Add env: { VALUE: ${JSON.stringify(found)} } and use "$VALUE".`;
      report(at, `A command takes no template, as the value would run as shell text. ${fix}`, found);
    },
  };
}
