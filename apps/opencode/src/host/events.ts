import { z } from "zod";
import { errorSchema, type HostError } from "./shapes.js";

/** What an event says about a session. None is trusted to end a turn: each only leads to a look. */
export type SessionEvent = { readonly session: string } & (
  | { readonly type: "idle" }
  /** `milestone`: there is something new to record. */
  | { readonly type: "activity"; readonly milestone: boolean }
  | { readonly type: "error"; readonly error: HostError }
  | { readonly type: "created"; readonly parent: string | undefined }
);

const eventSchema = z.object({
  type: z.string(),
  properties: z.object({
    sessionID: z.string(),
    status: z.object({ type: z.string() }).optional(),
    error: errorSchema.optional(),
    info: z.object({ role: z.string().optional(), parentID: z.string().optional() }).optional(),
  }),
});

export function sessionEventOf(event: unknown): SessionEvent | undefined {
  const { data } = eventSchema.safeParse(event);
  if (!data) return undefined;
  const { sessionID: session, status, error, info } = data.properties;
  switch (data.type) {
    case "session.created":
      return { session, type: "created", parent: info?.parentID };
    case "session.error":
      return error && { session, type: "error", error };
    case "session.idle":
    case "session.deleted":
      return { session, type: "idle" };
    case "session.status":
      return status?.type === "idle" ? { session, type: "idle" } : { session, type: "activity", milestone: true };
    case "message.updated":
      // A user message is touched again and again, also after the turn is over.
      return info?.role === "assistant" ? { session, type: "activity", milestone: true } : undefined;
    case "message.part.delta":
      return { session, type: "activity", milestone: false };
    case "message.part.updated":
    case "session.compacted":
    case "permission.asked":
    case "permission.replied":
      return { session, type: "activity", milestone: true };
    default:
      return undefined;
  }
}
