import type { Command, NodeContext, NodeResult } from "@dogged/core";

export interface DagNodeContext extends NodeContext {
  /** What a person has told this try's child run, oldest first. */
  readonly commands: readonly Command[] | undefined;
  /**
   * Runs one pass of the body for each of these sets of variables, with at most `limit` at work. A pass that waits for
   * a person does not count.
   */
  runItems(items: readonly Readonly<Record<string, unknown>>[], limit: number): Promise<NodeResult[]>;
}
