/** A request for a person's approval, and what became of it. */
export interface Approval {
  readonly node: string;
  readonly message: string;
  readonly tree?: string | undefined;
  readonly expiresAt?: number | undefined;
  readonly requestedAt: number;
  status: "pending" | "approved" | "rejected" | "expired" | "withdrawn";
  comment?: string | undefined;
  decidedAt?: number;
}
