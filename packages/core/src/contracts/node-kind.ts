import type { z } from "zod";
import type { Approval } from "./approval.js";
import type { Command, Outcome } from "./events.js";
import type { Host } from "./host.js";
import type { AgentNeeds, Profile, ProfileRequest } from "./profile.js";
import type { RunContext } from "./run-kind.js";
import type { StepType } from "./step-type.js";

/** Keys from a node down to one of its values. */
export type FieldPath = readonly (string | number)[];

/**
 * `none`: it never touches the files. `read`: it must change none. `shared`: it may, and yet runs beside nodes that
 * are `read` or `shared`. `exclusive`: it has the workspace to itself.
 */
export type WorkspaceUse = "none" | "read" | "shared" | "exclusive";

/** What a node kind has while a workflow is checked. Problems are collected, each with its place in the file. */
export interface PrepareContext {
  readonly host: Host;
  /** The node's own `writes`, or else those of a group around it. */
  readonly writes: readonly string[] | undefined;
  readonly isolated: boolean;
  /** The `strict` of the node's file: the default for its shell commands. */
  readonly strict?: boolean | undefined;
  /** Something that does not stop the workflow. The file and the node are named with it. */
  warn(message: string): void;
  problem(at: FieldPath, message: string): void;
  /** Checks a text that will be given to `render`. */
  template(at: FieldPath, text: string): void;
  /** Checks a text that will be given to `evaluate`; with `inBody`, to the `evaluate` of a finished body. */
  expression(at: FieldPath, text: string, inBody?: boolean): void;
  /** Checks that shell text holds no template. */
  command(at: FieldPath, text: string): void;
  /** Freezes a profile, which the running node gets by its `key`. `undefined` if there is none to be had. */
  profile(request: ProfileRequest, needs?: AgentNeeds): Promise<{ key: string; profile: Profile } | undefined>;
  /** The agent and model that the run and the file choose, for a child run. */
  readonly agent: Pick<ProfileRequest, "agent" | "agentCmd" | "model">;
  /** Makes the node a group whose body is under its key `nodes` or `do`, and gives the most agent calls of one pass. */
  body(variables: readonly string[]): Promise<number>;
  /** Makes another workflow file the node's body. A script is only found and hashed. */
  include(at: FieldPath, file: string, args: readonly string[]): Promise<{ calls: number; script?: FrozenFile }>;
}

export interface FrozenFile {
  readonly path: string;
  readonly hash: string;
}

/** What a node kind makes of a node's fields. */
export interface PreparedNode<Spec> {
  /** Plain JSON: all that `run` needs. It is frozen, and is part of the node's definition hash. */
  readonly spec: Spec;
  /** The node's `writes` make `shared` into `exclusive`, or into `read` if there are none in the list. */
  readonly workspace: WorkspaceUse;
  /** The most agent calls of one try; `Infinity` if that cannot be known. Default: 0. */
  readonly calls?: number;
  /** It does no work of its own, but waits for its body or a person, so it takes no part of the concurrency. */
  readonly passive?: boolean;
  /** Ready nodes with the same key may be given to `runTogether`. */
  readonly batch?: string | undefined;
}

export interface NodeFacts {
  /** Plain JSON, for later nodes. */
  readonly output?: unknown;
  /** The files that it changed, and the workspace's snapshots around it. */
  readonly changed?: readonly string[] | undefined;
  readonly before?: string | undefined;
  readonly after?: string | undefined;
  /** Plain JSON, for reports and reruns. */
  readonly details?: Readonly<Record<string, unknown>> | undefined;
}

export interface NodeFailure extends NodeFacts {
  readonly status: "failed";
  /** A stable code: the failure's category. */
  readonly reason: string;
  readonly message: string;
  readonly hint?: string | undefined;
  /** Trying again at once cannot help. */
  readonly permanent?: boolean | undefined;
  /** The passes of its body whose failed nodes a retry runs again. */
  readonly passes?: readonly string[] | undefined;
}

/** What one try of a node came to. */
export type NodeResult =
  | (NodeFacts & { readonly status: "succeeded" })
  | NodeFailure
  /** It cannot go on before the run is resumed. `run` is then called again, for the same try. */
  | (NodeFacts & { readonly status: "waiting"; readonly outcome: Outcome });

/** How one pass of a group's body ended. */
export interface Pass {
  /** Its output is that of the node under `do`, or else the outputs by node. */
  readonly result: NodeResult;
  /** What `nodes` holds in an expression, inside the body. */
  nodes(): Readonly<Record<string, unknown>>;
  /** Why its nodes failed, for an agent to read. */
  feedback(): string;
  /** Equal for two passes that ended with the same files and results. */
  fingerprint(): string;
  evaluate(expression: string): unknown;
}

/** One try of one node. After a crash or a pause the try starts again from the top, and finished steps give their results. */
export interface NodeContext {
  /** Inside a group it is a path, such as `build/2/verify`. */
  readonly id: string;
  /** Counts from 1, through retries and resumes. */
  readonly try: number;
  readonly run: RunContext;
  readonly env: Readonly<Record<string, string>>;
  readonly writes: readonly string[] | undefined;
  readonly isolate: { readonly setup?: string | undefined; readonly copy?: string[] | undefined } | undefined;
  /** For the node kind to enforce. */
  readonly timeoutMs: number | undefined;
  /** Fires when this node alone is cancelled. */
  readonly signal: AbortSignal;
  /** The latest request for approval that this try has recorded. */
  readonly approval: Approval | undefined;
  /** To be added to an agent's prompt: requirements, and feedback on earlier tries. */
  readonly guidance: string;
  /** What the resume that took this try up again asks of its child run. */
  readonly amendments: Readonly<Record<string, unknown>> | undefined;
  /** What a person has told this try's child run, oldest first. */
  readonly commands: readonly Command[] | undefined;
  /** Names a step so that it belongs to this node and this try. */
  stepName(name?: string): string;
  step<In, Result>(type: StepType<In, Result>, input: In, name?: string): Promise<Result>;
  /** Each value but a plain `args.NAME` goes through `mask`. Give `host.redact` for text that an agent will read. */
  render(template: string, mask?: (value: string) => string): string;
  evaluate(expression: string): unknown;
  profile(key: string): Profile;
  /** Runs one pass of the body. The same `name` again takes that pass up where it was. */
  runBody(name: string, variables: Readonly<Record<string, unknown>>, feedback?: string): Promise<Pass>;
  /** Runs one pass for each set of variables, with at most `limit` at work. One that waits for a person does not count. */
  runItems(items: readonly Readonly<Record<string, unknown>>[], limit: number): Promise<NodeResult[]>;
  /** Gives an isolated or passive node the workspace for the length of `work`. Any other node holds it already. */
  withWorkspace<Value>(use: "read" | "exclusive", work: () => Promise<Value>): Promise<Value>;
  /** Resolves with `true` at the run's next command, or with `false` once the run has nothing else to do. */
  nextCommand(): Promise<boolean>;
}

/** A kind of workflow node. Its name is the key that picks it. What `run` throws fails the node. */
export interface NodeKind<Fields = unknown, Spec = unknown> {
  readonly name: string;
  /** A zod object of the kind's own keys, its name among them. */
  readonly fields: z.ZodType<Fields> & { readonly shape: z.ZodRawShape };
  prepare(fields: Fields, context: PrepareContext): PreparedNode<Spec> | Promise<PreparedNode<Spec>>;
  run(spec: Spec, node: NodeContext): Promise<NodeResult>;
  /** Does several nodes' work in the steps of `lead`. A member without a result is then run alone. */
  runTogether?(
    members: readonly { readonly spec: Spec; readonly node: NodeContext }[],
    lead: NodeContext,
  ): Promise<readonly (NodeResult | undefined)[]>;
}

declare module "./registry.js" {
  interface Registry {
    nodeKind(name: string): NodeKind;
    readonly nodeKinds: readonly NodeKind[];
  }
}

/** @deprecated Use `PrepareContext`. */
export type NodeSite = PrepareContext;
