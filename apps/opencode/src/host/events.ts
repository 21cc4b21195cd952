import { opencodeErrorSchema } from "@dogged/agents";
import { z } from "zod";
import type { HostError } from "./shapes.js";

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
    error: opencodeErrorSchema.optional(),
    info: z.object({ role: z.string().optional(), parentID: z.string().optional() }).optional(),
  }),
});

const MILESTONES = [
  "session.status",
  "session.compacted",
  "message.part.updated",
  "permission.asked",
  "permission.replied",
  "question.asked",
];

export function sessionEventOf(event: unknown): SessionEvent | undefined {
  const { data } = eventSchema.safeParse(event);
  if (!data) return undefined;
  const { type, properties } = data;
  const { sessionID: session, status, error, info } = properties;
  if (type === "session.created") return { session, type: "created", parent: info?.parentID };
  if (type === "session.error") return error && { session, type: "error", error };
  if (type === "session.idle" || type === "session.deleted") return { session, type: "idle" };
  if (type === "session.status" && status?.type === "idle") return { session, type: "idle" };
  if (type === "message.part.delta") return { session, type: "activity", milestone: false };
  // A user message is touched again and again, also after the turn is over.
  const isReply = type === "message.updated" && info?.role === "assistant";
  return isReply || MILESTONES.includes(type) ? { session, type: "activity", milestone: true } : undefined;
}
