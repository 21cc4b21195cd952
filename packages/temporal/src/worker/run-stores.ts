import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Environment } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { git } from "../git.js";
import { type GitRemote, openRemote } from "../git-remote.js";
import type { Ticket } from "../protocol.js";
import { removeFolder } from "./directory.js";

/** A worker's git objects for one run. */
export interface RunStore {
  readonly store: string;
  readonly remote: GitRemote;
  /** Whether the worker names the remote itself, so that it may not be the coordinator's. */
  readonly hasOwnUrl: boolean;
  /** The jobs that were fetched last. */
  known: readonly string[];
  /** Resolves once the store exists. */
  readonly ready: Promise<void>;
  users: number;
}

const MOST_IDLE = 4;

/** Keeps a store for each run, so that a workspace is fetched whole only once. Those of older runs are removed. */
export class RunStores {
  /** The least recently used comes first. */
  private readonly entries = new Map<string, RunStore>();

  /** `url` replaces that of every ticket. */
  constructor(
    private readonly directory: string,
    private readonly env: Environment,
    private readonly url?: string,
  ) {}

  async use<Value>(ticket: Ticket, work: (runStore: RunStore) => Promise<Value>): Promise<Value> {
    const url = this.url ?? ticket.remote;
    const key = JSON.stringify([url, ticket.prefix.split("/")[2]]);
    const entry = this.entries.get(key) ?? this.open(url);
    this.entries.delete(key);
    this.entries.set(key, entry);
    entry.users++;
    try {
      await entry.ready.catch((error: unknown) => {
        this.entries.delete(key);
        throw error;
      });
      await this.evict();
      return await work(entry);
    } finally {
      entry.users--;
    }
  }

  private open(url: string): RunStore {
    const store = join(this.directory, `store-${randomUUID()}`);
    const remote = openRemote({ url, store, env: this.env, durable: false });
    return { store, remote, hasOwnUrl: this.url !== undefined, known: [], ready: this.create(store), users: 0 };
  }

  private async create(store: string): Promise<void> {
    const args = ["init", "--quiet", "--bare", "--template=", "--object-format=sha1", store];
    const { ok, stderr } = await git(args, { cwd: this.directory, env: this.env, timeoutMs: 60_000 });
    const hint = "Check the worker's free space, and that its git is 2.29 or later.";
    if (!ok) throw new DoggedError("git-failed", `git init failed in ${this.directory}: ${stderr.trim()}`, { hint });
  }

  private async evict(): Promise<void> {
    const oldest = [...this.entries].filter(([, { users }]) => users === 0).slice(0, -MOST_IDLE);
    for (const [key] of oldest) this.entries.delete(key);
    for (const [, { store }] of oldest) await removeFolder(store);
  }
}
