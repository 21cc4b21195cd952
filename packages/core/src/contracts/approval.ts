/** A request for a person's approval, and what became of it. */
export interface Approval {
  readonly node: string;
  readonly message: string;
  /** The snapshot that it is bound to. */
  readonly tree?: string | undefined;
  /** The files before the work that it is about. Default: those at the start of the run, or of the first of its lineage. */
  readonly base?: string | undefined;
  /** The snapshot of the request before this one, for a kind that records no `approval.requested`. */
  readonly earlier?: string | undefined;
  /** The run inside this one that has asked, if one has. */
  readonly run?: string | undefined;
  readonly expiresAt?: number | undefined;
  readonly requestedAt: number;
  status: "pending" | "approved" | "rejected" | "expired" | "withdrawn";
  comment?: string | undefined;
  decidedAt?: number;
}
