import type { Clock, Disk, ProcessIdentity } from "@dogged/system";

/** Who holds a lease, as of one look at it. */
export interface Holder {
  readonly epoch: number;
  readonly token: string;
  readonly owner: ProcessIdentity;
  /** The JSON value that the holder gave when it acquired the lease. */
  readonly meta: unknown;
  /** The work that the lease is bound to. */
  readonly identity?: string;
  /** `expired`: silent for longer than its own `ttlMs`. `dead`: provably gone. */
  readonly state: "live" | "expired" | "dead";
}

/**
 * Whom to take a lease from. `expired`: a dead or an expired holder. `dead`: only a dead one.
 * A function is asked about any holder and decides alone; only the very holder it approved is replaced.
 */
export type Replace = "expired" | "dead" | ((holder: Holder) => boolean | Promise<boolean>);

export interface LeaseOptions {
  /** A JSON value that others see as `Holder.meta`. */
  readonly meta?: unknown;
  /** Default: 15 s, or a quarter of `ttlMs` if that is less. */
  readonly heartbeatMs?: number | undefined;
  /** Default: 60 s, or four times `heartbeatMs` if that is more. */
  readonly ttlMs?: number | undefined;
  /** Default: `expired`. */
  readonly replace?: Replace | undefined;
  /** With `false`, nothing about the lease is synced, so a power cut can set its epoch back. Commits stay durable. */
  readonly durable?: boolean | undefined;
}

export interface AcquireOptions extends LeaseOptions {
  /** Default: 10 s. May be 0 or `Infinity`. */
  readonly waitMs?: number | undefined;
  /** Aborting rejects the wait with the signal's reason. It does not release a lease already returned. */
  readonly signal?: AbortSignal | undefined;
}

export interface Lease {
  readonly key: string;
  /** Higher than that of every earlier holder of the key. */
  readonly epoch: number;
  readonly token: string;
  /** The work that the lease is bound to, by `bind` or by the holder it was taken from. */
  readonly identity: string | undefined;
  /** Fires with a `lease-lost` error once a heartbeat or a call finds the lease taken. A release does not fire it. */
  readonly signal: AbortSignal;
  isHeld(): Promise<boolean>;
  /** Throws `lease-lost` unless the lease is still held. Costs one `stat`. */
  assertHeld(): Promise<void>;
  /**
   * Replaces `target` atomically and durably, or throws `lease-lost`. It never lands after a successor has acquired.
   * The target's directory must exist, on the lease's file system.
   */
  commit(target: string, data: string | Uint8Array): Promise<void>;
  /** Names the work that the lease covers, until it is released. Throws `lease-bound` if it names other work. */
  bind(identity: string): Promise<void>;
  /** Waits for the calls made before it. Does nothing if the lease is lost or released. May be repeated if it fails. */
  release(): Promise<void>;
}

export type Attempt =
  | { readonly acquired: true; readonly lease: Lease; readonly replaced?: Holder }
  | { readonly acquired: false; readonly holder: Holder };

export interface Leases {
  tryAcquire(key: string, options?: LeaseOptions): Promise<Attempt>;
  /** Throws `lease-busy` if the lease cannot be had within `waitMs`. */
  acquire(key: string, options?: AcquireOptions): Promise<Lease>;
  /** `undefined` if the lease is free. Writes nothing. */
  inspect(key: string): Promise<Holder | undefined>;
}

export interface LeasesOptions {
  readonly clock?: Clock | undefined;
  readonly disk?: Disk | undefined;
}

/** One key's directory, and the means to work on it. */
export interface KeyFolder {
  readonly key: string;
  readonly path: string;
  readonly clock: Clock;
  readonly disk: Disk;
}
