import { resolve } from "node:path";
import {
  type AgentNeeds,
  assertUsable,
  type FieldPath,
  type FrozenFile,
  type Host,
  type Limits,
  type NodeKind,
  type PrepareContext,
  type Profile,
  type ProfileRequest,
  pathWithin,
  readTextFile,
} from "@dogged/core";
import { isDoggedError } from "@dogged/errors";
import type { WorkflowSource } from "../file/source.js";
import { type FrozenSpec, type Graph, type GraphNode, hashOf } from "../graph.js";
import { Problems, type Report } from "./problems.js";
import { requirementsIn } from "./requirements.js";

const LARGEST_SPEC = 256 * 1024;

export type AgentSettings = PrepareContext["agent"];
type FrozenProfile = Awaited<ReturnType<PrepareContext["profile"]>>;

export interface CompileOptions {
  readonly agent?: AgentSettings | undefined;
  readonly limits?: Limits | undefined;
  /** The workspace. Default: the project's. */
  readonly root?: string | undefined;
  /** Only the file is being checked, so it is a warning if no agent is chosen or installed. */
  readonly anyAgent?: boolean | undefined;
}

/** Where in which file a graph or node stands, and what it gets from around it. */
export interface Place {
  readonly compilation: Compilation;
  readonly source: WorkflowSource;
  readonly path: FieldPath;
  /** The files being read, outermost first. */
  readonly files: readonly string[];
  readonly depth: number;
  readonly agent: AgentSettings;
  /** The `strict` of this file. */
  readonly strict?: boolean | undefined;
  readonly inherited: Pick<GraphNode, "writes" | "isolate" | "timeoutMs" | "specs">;
}

export function reporterAt({ compilation, source, path }: Place): Report {
  return (at, message, excerpt) => compilation.problems.add({ source, path: [...path, ...at], message, excerpt });
}

/** Compiles the workflow, or checks the script, that the node at `place` names. */
export type IncludeFile = (
  named: { readonly at: FieldPath; readonly file: string; readonly args: readonly string[] },
  place: Place,
) => Promise<{ graph?: Graph; script?: FrozenFile }>;

/** What is shared while one workflow, and those it includes, are compiled. */
export class Compilation {
  readonly host: Host;
  readonly options: CompileOptions;
  readonly includeFile: IncludeFile;
  readonly root: string;
  readonly problems: Problems = new Problems();
  readonly warnings: Set<string> = new Set();
  readonly kinds: ReadonlyMap<string, NodeKind>;
  readonly profiles: Record<string, Profile> = {};
  readonly specs: Record<string, FrozenSpec> = {};
  readonly included: Set<string> = new Set();
  /** The patterns in the `protect` field of any kind, each with a node that has it. */
  readonly protects: Map<string, string> = new Map();
  nodes = 0;
  private readonly looked = new Map<string, FrozenProfile>();
  private readonly specKeys = new Map<string, string>();

  constructor(host: Host, options: CompileOptions, includeFile: IncludeFile) {
    this.host = host;
    this.options = options;
    this.includeFile = includeFile;
    this.root = options.root ?? host.project.root;
    this.kinds = new Map(host.registry.nodeKinds.map((kind) => [kind.name, kind]));
  }

  /** A fault in the node's own fields is a problem of the file; one in the run's choice of agent is thrown. */
  async profile(own: ProfileRequest, needs: AgentNeeds, place: Place): Promise<FrozenProfile> {
    const request = own.agent
      ? own
      : { ...place.agent, ...own, agent: place.agent.agent, model: own.model ?? place.agent.model };
    const cacheKey = JSON.stringify([request, needs]);
    if (this.looked.has(cacheKey)) return this.looked.get(cacheKey);
    try {
      const frozen = await this.freeze(request, needs);
      this.looked.set(cacheKey, frozen);
      return frozen;
    } catch (error) {
      if (!isDoggedError(error)) throw error;
      const key = /role/.test(error.code) ? "role" : /skill/.test(error.code) ? "skills" : own.agent && "agent";
      if (!key) throw error;
      reporterAt(place)([key], `${error.message} ${error.hint}`);
      return undefined;
    }
  }

  /** The key of a requirements file, which is named from the workspace's root. */
  async spec(file: string, report: Report): Promise<string | undefined> {
    const path = resolve(this.root, file.replaceAll("\\", "/"));
    try {
      if (!this.specKeys.has(path)) {
        const text = await readTextFile(path, { maxBytes: LARGEST_SPEC });
        const spec = { path: pathWithin(this.root, path) || path, text, requirements: requirementsIn(text) };
        this.specKeys.set(path, hashOf(spec));
        this.specs[hashOf(spec)] = spec;
      }
      return this.specKeys.get(path);
    } catch (error) {
      if (!isDoggedError(error)) throw error;
      report(["spec"], error.message, file);
      return undefined;
    }
  }

  private async freeze(request: ProfileRequest, needs: AgentNeeds): Promise<FrozenProfile> {
    const { warnings, ...found } = await this.lookUp(request);
    const profile = { ...found, warnings: [] };
    for (const warning of warnings) this.warnings.add(warning);
    await assertUsable(profile, { ...needs, limits: this.options.limits ?? {} }, this.host).catch((error: unknown) => {
      this.tolerateMissingAgent(error);
    });
    const key = hashOf(profile);
    this.profiles[key] = profile;
    return { key, profile };
  }

  private tolerateMissingAgent(error: unknown): void {
    if (!this.options.anyAgent || !isDoggedError(error) || error.code !== "missing-agent") throw error;
    this.warnings.add(`${error.message} ${error.hint}`);
  }

  private async lookUp(request: ProfileRequest): Promise<Profile> {
    try {
      return await this.host.profile(request);
    } catch (error) {
      if (request.agent) throw error;
      this.tolerateMissingAgent(error);
      // Roles and skills are still checked, with a command standing in for the agent.
      return this.host.profile({ ...request, agentCmd: "true" });
    }
  }
}
