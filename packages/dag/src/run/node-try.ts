import {
  type Approval,
  approvalOf,
  type Command,
  clipTail,
  mapItems,
  type NodeContext,
  type NodeKind,
  type NodeResult,
  type Pass,
  type Profile,
  type RunContext,
  type StepType,
} from "@dogged/core";
import { specPrompt } from "../compile/requirements.js";
import { evaluate, type Lookup } from "../expression/evaluate.js";
import { parseBare, render } from "../expression/template.js";
import { type FrozenSpec, type GraphNode, hashOf } from "../graph.js";
import type { Resources } from "./admission.js";
import type { Engine } from "./engine.js";
import { type Frame, lookupIn } from "./frame.js";
import { itemName } from "./items.js";
import { type NodeRecord, own, PAUSED } from "./state.js";

const LONGEST_FAILURE = 6000;

/** One try of one node. Everything is worked out on first use, as most nodes need little of it. */
export class NodeTry implements NodeContext {
  readonly engine: Engine;
  readonly node: GraphNode;
  readonly frame: Frame;
  readonly id: string;
  readonly try: number;
  /** The nodes that it works for, if it leads a batch. */
  private readonly members: readonly string[] | undefined;
  private controller: AbortController | undefined;

  constructor(engine: Engine, node: GraphNode, frame: Frame, id: string, members?: readonly string[]) {
    this.engine = engine;
    this.node = node;
    this.frame = frame;
    this.id = id;
    this.members = members;
    this.try = members ? 1 : (this.record.reopened ?? 0) + 1;
  }

  get run(): RunContext {
    return this.engine.run as RunContext;
  }

  get record(): NodeRecord {
    return this.engine.recordOf(this.id);
  }

  get kind(): NodeKind {
    return this.run.host.registry.nodeKind(this.node.kind);
  }

  get lookup(): Lookup {
    return lookupIn(this.frame, this.engine.data);
  }

  get rank(): number {
    return this.frame.rank + this.node.rank;
  }

  get resources(): Resources {
    const { passive, isolate, workspace } = this.node;
    return { use: passive || isolate ? "none" : workspace, slot: !passive };
  }

  get env(): Record<string, string> {
    const rendered = Object.entries(this.node.env ?? {}).map(([name, value]) => [name, this.render(value)]);
    return { ...this.frame.env, ...Object.fromEntries(rendered) };
  }

  get writes(): readonly string[] | undefined {
    return this.node.writes?.map((pattern) => this.render(pattern)) ?? this.frame.writes;
  }

  get isolate(): GraphNode["isolate"] {
    return this.node.isolate;
  }

  get timeoutMs(): number | undefined {
    return this.node.timeoutMs;
  }

  get specs(): FrozenSpec[] {
    return (this.node.specs ?? []).flatMap((key) => this.engine.run.input.specs[key] ?? []);
  }

  get guidance(): string {
    const { lastFailure } = this.record;
    const retry =
      lastFailure && !this.node.body && `# Your last try at this failed\n\n${clipTail(lastFailure, LONGEST_FAILURE)}`;
    const feedback = own(this.engine.run.input.feedback, this.id);
    const unresolved = this.frame.id === "" && this.engine.run.input.rerun?.feedback;
    const specs = specPrompt(this.specs, this.node.strict ?? false);
    const parts = [...this.frame.guidance, specs, unresolved, feedback, retry];
    return parts.filter(Boolean).join("\n\n");
  }

  get signal(): AbortSignal {
    if (!this.controller) {
      this.controller = new AbortController();
      this.engine.cancellable.add(this);
      this.abortIfCancelled();
    }
    return this.controller.signal;
  }

  get approval(): Approval | undefined {
    return this.record.asked && approvalOf(this.engine.data.approvals, this.id);
  }

  get amendments(): NodeRecord["amendments"] {
    return this.record.amendments;
  }

  get commands(): readonly Command[] | undefined {
    return this.record.commands;
  }

  abortIfCancelled(): void {
    const isCancelled = (id: string): boolean => this.engine.recordOf(id).status === "cancelled";
    if ((this.members ?? [this.id]).every(isCancelled)) this.controller?.abort("node-cancelled");
  }

  start(batch?: string[]): void {
    const { use } = this.resources;
    const { status, asked, batch: earlier } = this.record;
    if (asked && status === "awaiting-approval") return;
    if (status === "running" && Boolean(earlier) === Boolean(batch)) return;
    this.engine.run.record({ type: "node.started", node: this.id, holds: use === "none" ? undefined : use, batch });
  }

  /** Nodes share a call only if all that surrounds it is the same. */
  batchKey(): string {
    return hashOf([this.node.kind, this.node.batch, this.node.workspace, this.timeoutMs, this.env]);
  }

  /** About as many characters as it will bring to a prompt. */
  size(): number {
    const values = this.node.uses?.map((use) => this.lookup(use.split(".")));
    return JSON.stringify([this.node.spec, values, this.guidance]).length;
  }

  stepName(name?: string): string {
    const step = this.members ? `${this.id}~batch` : this.try > 1 ? `${this.id}@${this.try}` : this.id;
    return name ? `${step}~${name}` : step;
  }

  step<In, Result>(type: StepType<In, Result>, input: In, name?: string): Promise<Result> {
    return this.run.step({ step: this.stepName(name), attempt: 1 }, type, input);
  }

  render(template: string, mask?: (value: string) => string): string {
    return render(template, this.lookup, mask);
  }

  evaluate(expression: string): unknown {
    return evaluate(parseBare(expression), this.lookup);
  }

  profile(key: string): Profile {
    const profile = own(this.engine.run.input.profiles, key);
    if (!profile) throw new Error(`Node ${this.id} asked for a profile that it did not freeze.`);
    return profile;
  }

  runBody(
    name: string,
    variables: Frame["variables"],
    feedback = "",
    { slot, item }: Pick<Frame, "slot" | "item"> = this.frame,
  ): Promise<Pass> {
    const graph = this.node.body;
    if (!graph) throw new Error(`Node ${this.id} has no body.`);
    const file = graph.args && { run: this.lookup(["run"]), args: { ...graph.args, ...variables } };
    const { env, writes, guidance, rank } = this;
    return this.engine.runPass({
      ...{ graph, env, writes, slot, item, rank: rank - 1 },
      id: name === "" ? this.id : `${this.id}/${name}`,
      outer: file ? undefined : this.frame,
      variables: file ?? variables,
      guidance: [guidance, feedback],
    });
  }

  async runItems(items: readonly Frame["variables"][], limit: number): Promise<NodeResult[]> {
    const { engine, id, signal, run } = this;
    // Those that the last runner left at work go first, as the others may need what they hold.
    const inside = engine.leftAtWork.filter((node) => node.startsWith(`${id}/`));
    const order = new Set([...inside.map((node) => Number.parseInt(node.slice(id.length + 1), 10)), ...items.keys()]);
    const results = items.map((): NodeResult => ({ status: "waiting", outcome: PAUSED }));
    let halt: NodeResult | undefined;
    await mapItems([...order], { limit, outer: this.frame.slot }, async (index, _position, slot) => {
      if (signal.aborted || run.signal.aborted) return;
      const variables = items[index] ?? {};
      const item = [this.frame.item, itemName(variables, run.host.redact)].filter(Boolean).join(", ");
      const result = halt ?? (await this.runBody(String(index), variables, "", { slot, item })).result;
      if (result.status === "waiting" && result.outcome.status === "budget-limited") halt = result;
      results[index] = result;
    });
    return results;
  }

  withWorkspace<Value>(use: "read" | "exclusive", work: () => Promise<Value>): Promise<Value> {
    return this.resources.use === "none" ? this.engine.admitted({ use, slot: false }, Infinity, work) : work();
  }

  nextCommand(): Promise<boolean> {
    this.frame.slot?.stepAside();
    return this.engine.nextCommand();
  }
}
