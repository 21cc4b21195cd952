import { setImmediate } from "node:timers/promises";
import type { NodeResult } from "@dogged/core";
import { coalesce } from "@dogged/scheduler";
import { NodeTry } from "./node-try.js";

type Results = Map<NodeTry, Promise<NodeResult | undefined>>;

/** Gives nodes that are ready at the same moment, and have the same batch key, to their kind together. */
export class Batches {
  private gathering: { readonly nodes: NodeTry[]; readonly started: Promise<Results> } | undefined;

  /** `undefined` if the node is to run alone. */
  async join(node: NodeTry): Promise<NodeResult | undefined> {
    const { batch, startedAt } = node.record;
    if (!node.engine.run.input.coalesce || !node.node.batch || (startedAt !== undefined && !batch)) return undefined;
    this.gathering ??= { nodes: [], started: node.engine.working(setImmediate).then(() => this.start()) };
    this.gathering.nodes.push(node);
    return (await this.gathering.started).get(node);
  }

  private start(): Results {
    const nodes = this.gathering?.nodes ?? [];
    this.gathering = undefined;
    const begun = nodes.filter(({ record }) => record.batch);
    const fresh = nodes.filter(({ record }) => !record.batch);
    const resumed = coalesce(begun, { key: ({ record }) => record.batch?.[0], bytes: () => 0 });
    const formed = coalesce(fresh, { key: (node) => node.batchKey(), bytes: (node) => node.size() });
    return new Map([...resumed, ...formed.filter(({ length }) => length > 1)].flatMap((members) => this.run(members)));
  }

  /** After a crash the members are those that had no result yet, and the call keeps the name of the first it had. */
  private run(members: readonly NodeTry[]): [NodeTry, Promise<NodeResult | undefined>][] {
    const [first] = members;
    if (!first) return [];
    const { engine, resources } = first;
    const batch = [...(first.record.batch ?? members.map(({ id }) => id))];
    const [leadId = first.id] = batch;
    const lead = new NodeTry(engine, first.node, first.frame, leadId, batch);
    const rank = Math.max(...members.map((member) => member.rank));
    const work = async (): Promise<readonly (NodeResult | undefined)[]> => {
      for (const member of members) member.start(batch);
      const together = members.map((member) => ({ spec: member.node.spec, node: member }));
      return (await first.kind.runTogether?.(together, lead)) ?? [];
    };
    const results = engine.admitted(resources, rank, work, leadId).finally(() => engine.cancellable.delete(lead));
    return members.map((member, index) => [member, results.then((all) => all[index])]);
  }
}
