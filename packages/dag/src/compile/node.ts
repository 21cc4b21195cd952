import { type NodeKind, type PrepareContext, parseWritten, suggest, type WorkspaceUse } from "@dogged/core";
import { commonFields, commonFieldsIn, isMapping, type Mapping, texts } from "../file/fields.js";
import { quote } from "../file/problem.js";
import { type Graph, type GraphNode, hashOf, mostCalls } from "../graph.js";
import { freezeCommon, freezeSpecs } from "./common.js";
import { type Compilation, type Place, reporterAt } from "./context.js";
import { type Report, reportIssues, unknownKey } from "./problems.js";
import { type Reader, referencesOf, type Scope } from "./scope.js";

const COMMON_KEYS = Object.keys(commonFields.shape);
const USES: readonly WorkspaceUse[] = ["exclusive", "shared", "read"];

function kindOf(raw: Mapping, { kinds }: Compilation, report: Report): NodeKind | undefined {
  const keys = Object.keys(raw);
  const [first, second] = keys.filter((key) => kinds.has(key));
  if (first && !second) return kinds.get(first);
  if (second) {
    const group = [first, second].some((key) => key === "each" || key === "repeat");
    const fix = group ? "Put the work of a group under `do`." : "Make two nodes of it.";
    report([second], `A node has one kind, but this has both \`${first}\` and \`${second}\`. ${fix}`);
    return undefined;
  }
  const misspelt = keys.find((key) => !COMMON_KEYS.includes(key) && suggest(key, kinds.keys()));
  if (misspelt) report([misspelt], unknownKey(misspelt, kinds.keys()));
  else report([], `A node needs one of these keys: ${[...kinds.keys()].join(", ")}.`);
  return undefined;
}

function checkKeys(raw: Mapping, kind: NodeKind, { kinds }: Compilation, report: Report): void {
  for (const key of Object.keys(raw)) {
    if (Object.hasOwn(kind.fields.shape, key) || COMMON_KEYS.includes(key)) continue;
    const takers = [...kinds.values()].filter(({ fields }) => Object.hasOwn(fields.shape, key)).map(({ name }) => name);
    const misplaced = `${quote(key)} belongs to ${takers.join(" and ")} nodes, not to ${kind.name} nodes.`;
    report([key], takers.length > 0 ? misplaced : unknownKey(key, [...Object.keys(kind.fields.shape), ...COMMON_KEYS]));
  }
}

export interface CompiledGraph {
  readonly graph: Graph;
  readonly scope: Scope;
}

export interface NodeSlot {
  readonly id: string;
  readonly rank: number;
  readonly scope: Scope;
  /** Of the file, for each of its top-level nodes. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** A group holds a graph, so whoever compiles graphs passes this in. */
  compileBody(
    group: Mapping,
    variables: readonly string[],
    outer: Reader,
    place: Place,
  ): Promise<CompiledGraph> | undefined;
}

/** `undefined` if its problems leave nothing to go on with. */
export async function compileNode(raw: unknown, slot: NodeSlot, place: Place): Promise<GraphNode | undefined> {
  const { id, rank, scope, compileBody } = slot;
  const { compilation } = place;
  const report = reporterAt(place);
  if (!isMapping(raw)) return void report([], `The node ${quote(id)} must be a mapping, such as { run: npm test }.`);
  const kind = kindOf(raw, compilation, report);
  if (!kind) return undefined;
  checkKeys(raw, kind, compilation, report);
  const [shared, own] = [parseWritten(commonFieldsIn(raw), raw), parseWritten(kind.fields, raw)];
  reportIssues([...(shared.error?.issues ?? []), ...(own.error?.issues ?? [])], [], report);
  if (!shared.success || !own.success) return undefined;

  const reader = { scope, id, uses: new Set<string>() };
  const references = referencesOf(reader, report);
  const fields = slot.env ? { ...shared.data, env: { ...slot.env, ...shared.data.env } } : shared.data;
  const common = freezeCommon(fields, place, references);
  if (fields.spec) Object.assign(common, await freezeSpecs(fields.spec, place));
  const { isolate, timeoutMs, writes = place.inherited.writes, specs = place.inherited.specs } = common;
  const inside: Place = { ...place, depth: place.depth + 1, inherited: { writes, isolate, timeoutMs, specs } };
  let body: Graph | undefined;
  let bodyScope: Scope | undefined;
  const context: PrepareContext = {
    host: compilation.host,
    agent: place.agent,
    writes,
    isolated: isolate !== undefined,
    strict: place.strict,
    warn(message): void {
      const name = place.path.filter((key, at) => key !== "nodes" || at === place.path.length - 1).join("/");
      compilation.warnings.add(`${place.source.shown}, node ${name}: ${message}`);
    },
    problem: report,
    template: references.template,
    command: references.command,
    expression(at, text, inBody): void {
      if (!inBody) references.expression(at, text);
      else if (bodyScope) referencesOf({ scope: bodyScope }, report).expression(at, text);
    },
    profile: (request, needs = {}) => compilation.profile(request, needs, place),
    async body(variables): Promise<number> {
      ({ graph: body, scope: bodyScope } = (await compileBody(raw, variables, reader, inside)) ?? {});
      return body ? mostCalls(body) : 0;
    },
    async include(at, file, args): ReturnType<PrepareContext["include"]> {
      const { graph, script } = await compilation.includeFile({ at, file, args }, inside);
      body = graph;
      return script ? { calls: Infinity, script } : { calls: graph ? mostCalls(graph) : 0 };
    },
  };
  const prepared = await kind.prepare(own.data, context);
  for (const pattern of (raw.protect !== undefined && texts.safeParse(raw.protect).data) || [])
    compilation.protects.set(pattern, id);

  const inner = body && USES.find((use) => body?.nodes.some((node) => node.workspace === use));
  const declared = writes && (writes.length > 0 ? "exclusive" : "read");
  const workspace = inner ?? (prepared.workspace === "shared" ? (declared ?? "shared") : prepared.workspace);
  const calls = (prepared.calls ?? 0) * (1 + (common.retry?.times ?? 0));
  const needs = scope.needs.get(id);
  const defined = { kind: kind.name, spec: prepared.spec, needs: needs?.length ? needs : undefined, ...common };
  const bodyHash = body && [body.nodes.map((node) => [node.id, node.definition]), body.args, body.output];
  return {
    id,
    ...defined,
    definition: hashOf([defined, bodyHash]),
    rank,
    workspace,
    passive: prepared.passive || undefined,
    batch: specs || isolate || workspace === "exclusive" ? undefined : prepared.batch,
    calls: calls === Infinity ? null : calls || undefined,
    uses: reader.uses.size > 0 ? [...reader.uses] : undefined,
    body,
  };
}
