import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type AgentRequest, agentRequestSchema, type Project } from "@dogged/core";
import { ifPresent } from "@dogged/system";
import { processIdentitySchema } from "@dogged/system/schema";
import { z } from "zod";

/** One prompt for a session of the host. It lies in the mailbox for as long as an answer is wanted. */
export const ticketSchema = z.object({
  format: z.literal(1),
  run: z.string(),
  step: z.string(),
  /** Fixed before the first send, so that the host takes a resend for the same prompt. */
  messageId: z.string(),
  partId: z.string(),
  /** Counts the prompts of one conversation from 1. A later one supersedes an earlier. */
  generation: z.number(),
  /** Absent for a new conversation. */
  session: z.string().optional(),
  request: agentRequestSchema,
  /** Where the records go. */
  directory: z.string(),
  bridge: processIdentitySchema,
});
export type SessionTicket = z.infer<typeof ticketSchema>;

/** The session that a request goes on in, and the generation of its prompt. A conversation is `session#generation`. */
export function placeOf({ conversation }: AgentRequest): Pick<SessionTicket, "session" | "generation"> {
  const [, session, latest = 0] = /^(.+)#(\d+)$/.exec(conversation?.id ?? "") ?? [];
  return { session, generation: Number(latest) + 1 };
}

export function mailboxOf(project: Project): string {
  return join(project.directory, "host-sessions");
}

export function ticketPath(mailbox: string, messageId: string): string {
  return join(mailbox, `${messageId}.json`);
}

/** The message ids of the tickets in a mailbox. */
export function listTickets(mailbox: string): string[] {
  const names = existsSync(mailbox) ? readdirSync(mailbox) : [];
  return names.flatMap((name) => /^(msg_\w+)\.json$/.exec(name)?.[1] ?? []).sort();
}

/** `undefined` if it has been withdrawn. */
export function readTicket(mailbox: string, messageId: string): SessionTicket | undefined {
  return ifPresent(() => ticketSchema.parse(JSON.parse(readFileSync(ticketPath(mailbox, messageId), "utf8"))));
}

/** An id that OpenCode's clients sort among its own: 48 bits of the time, then what `seed` makes unique. */
export function opencodeId(prefix: "msg" | "prt", at: number, seed: string): string {
  const time = BigInt.asUintN(48, BigInt(at) << 12n);
  const unique = createHash("sha256").update(seed).digest("hex").slice(0, 14);
  return `${prefix}_${time.toString(16).padStart(12, "0")}${unique}`;
}
