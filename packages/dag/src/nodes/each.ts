import type { FieldPath, NodeContext, NodeFailure, NodeKind, NodeResult, Outcome, PreparedNode } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { tryParseJson } from "@dogged/system";
import { z } from "zod";
import { linesOf } from "../expression/values.js";
import { bodyFields, count, isMapping, text } from "../file/fields.js";
import { MAX_NODES } from "../file/limits.js";
import { quote } from "../file/problem.js";
import { moreUrgent } from "../run/pass.js";

const DEFAULT_MAX = 1000;
const TAKEN_NAMES = ["args", "nodes", "run", "index", "previous", "true", "false", "null", "and", "or", "not"];

const fields = z.object({
  each: z
    .union([z.array(z.unknown()), text], { error: "must be a list, or an expression that gives one" })
    .describe("A list, or an expression that gives one."),
  as: text.optional().describe("The name of the item in templates. Default: item."),
  max: count.max(MAX_NODES).optional().describe("The most items that an expression may give. Default: 1000."),
  concurrency: count.optional().describe("The most items under way at once."),
  ...bodyFields,
});
type Fields = z.infer<typeof fields>;
type Spec = Pick<Fields, "each" | "concurrency"> & { readonly as: string; readonly max: number };

function arrayIn(text: string | undefined): unknown[] | undefined {
  return text?.trimStart().startsWith("[") ? (tryParseJson(text) as unknown[] | undefined) : undefined;
}

/** Text is a JSON array, or else one item on each line. Words around a single code block are left out. */
function listIn(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value;
  if (value === null) return [];
  if (typeof value !== "string") {
    const found = value === undefined ? "nothing" : typeof value === "object" ? "a mapping" : `a ${typeof value}`;
    throw new DoggedError("not-a-list", `\`each\` was given ${found}, not a list.`, {
      hint: "Name the field that holds the list.",
    });
  }
  const fenced = /^\s*```(?:json)?(.*)```\s*$/s.exec(value)?.[1];
  const parts = value.split(/^```\w*[ \t\r]*$/m);
  const list = parts.length === 3 ? parts[1] : value;
  return arrayIn(fenced) ?? arrayIn(list) ?? linesOf(list);
}

/** `value` with each text in it replaced, at any depth. */
function mapTexts(value: unknown, at: FieldPath, change: (text: string, at: FieldPath) => unknown): unknown {
  if (typeof value === "string") return change(value, at);
  if (Array.isArray(value)) return value.map((item, index) => mapTexts(item, [...at, index], change));
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, [...at, key], change)]));
}

function itemsOf({ each, max }: Spec, node: NodeContext): readonly unknown[] {
  if (typeof each !== "string") return each.map((item) => mapTexts(item, [], (text) => node.render(text)));
  const items = listIn(node.evaluate(each));
  if (items.length <= max) return items;
  throw new DoggedError("too-many-items", `\`each\` was given ${items.length} items; its \`max\` is ${max}.`, {
    hint: "Raise `max`.",
  });
}

function combine(results: readonly NodeResult[]): NodeResult {
  let waiting: Outcome | undefined;
  for (const result of results) if (result.status === "waiting") waiting = moreUrgent(waiting, result.outcome);
  if (waiting) return { status: "waiting", outcome: waiting };
  const output = results.map((result) => result.output ?? null);
  const failures = results.filter((result): result is NodeFailure => result.status === "failed");
  const [first] = failures;
  if (!first) return { status: "succeeded", output };
  return {
    ...first,
    output,
    message: `${failures.length} of ${results.length} items failed. ${first.message}`,
    permanent: failures.every(({ permanent }) => permanent),
    passes: failures.flatMap(({ passes = [] }) => passes),
  };
}

export const eachKind: NodeKind<Fields, Spec> = {
  name: "each",
  fields,
  async prepare({ each, as = "item", max, concurrency }, context): Promise<PreparedNode<Spec>> {
    if (typeof each === "string") context.expression(["each"], each);
    else mapTexts(each, ["each"], (text, at) => context.template(at, text));
    if (!/^[A-Za-z]\w*$/.test(as) || TAKEN_NAMES.includes(as))
      context.problem(["as"], `${quote(as)} cannot name an item.`);
    const most = typeof each === "string" ? (max ?? DEFAULT_MAX) : each.length;
    if (most > MAX_NODES) context.problem(["each"], "A list may have 200,000 items at most.");
    const calls = await context.body([as, "index"]);
    return {
      spec: { each, as, max: most, concurrency },
      workspace: "none",
      passive: true,
      calls: most && most * calls,
    };
  },
  async run(spec, node): Promise<NodeResult> {
    const items = itemsOf(spec, node).map((item, index) => ({ [spec.as]: item, index }));
    return combine(await node.runItems(items, spec.concurrency ?? Infinity));
  },
};
