/** The right to write, which can be lost at any moment. A lease from `@dogged/locks-and-leases` is one. */
export interface Fence {
  readonly epoch: number;
  /** Rejects once someone else has taken over. */
  assertHeld(): Promise<void>;
  /** Creates or replaces a file atomically and durably, and cannot do so once someone else has taken over. */
  commit(target: string, data: string | Uint8Array): Promise<void>;
}
