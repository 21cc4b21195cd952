import type { SessionEnding, SessionTicket } from "@dogged/agents";
import { clip } from "@dogged/core";
import { z } from "zod";
import { type HostError, type Message, type Part, questionsSchema, wordQuestions } from "../host/shapes.js";

/** What has come of one prompt. */
export interface Thread {
  /** The replies to it, and to what the host put after it to carry on, oldest first. */
  readonly replies: readonly Message[];
  /** The latest of them, leaving out the summary of a compaction that it did not ask for. */
  readonly last: Message | undefined;
  /** Who has prompted the session since: the `host` to compact or carry on, the `user`, or a `successor` of ours. */
  readonly followedBy: "host" | "user" | "successor" | undefined;
}

const REFUSED = /^The user rejected permission/;
const DISMISSED = /^The user dismissed this question/;
const markSchema = z.object({ dogged: z.object({ generation: z.number() }) });

/** The metadata of a prompt's part. The host copies it when it repeats a prompt after compacting. */
export function promptMark(generation: number): z.infer<typeof markSchema> {
  return { dogged: { generation } };
}

/** `undefined` for a message that is no prompt of Dogged's. */
export function generationOf({ parts }: Message): number | undefined {
  return parts.flatMap(({ metadata }) => markSchema.safeParse(metadata).data?.dogged.generation ?? [])[0];
}

export function isHostMade({ parts }: Message): boolean {
  return parts.length > 0 && parts.every(({ type, synthetic }) => type === "compaction" || synthetic);
}

/** `undefined` if the prompt is not among the messages. */
export function threadOf(
  messages: readonly Message[],
  { messageId, generation, request }: Pick<SessionTicket, "messageId" | "generation" | "request">,
): Thread | undefined {
  const start = messages.findIndex(({ info }) => info.id === messageId);
  if (start < 0) return undefined;
  const ours = new Set([messageId]);
  let followedBy: Thread["followedBy"];
  for (const prompt of messages.slice(start + 1).filter(({ info }) => info.role === "user")) {
    const theirs = generationOf(prompt);
    if (theirs !== undefined && theirs > generation) followedBy = "successor";
    if (followedBy === "user" || followedBy === "successor") continue;
    followedBy = theirs === generation || isHostMade(prompt) ? "host" : "user";
    if (followedBy === "host") ours.add(prompt.info.id);
  }
  const replies = messages.filter(({ info }) => info.role === "assistant" && ours.has(info.parentID ?? ""));
  const last = replies.findLast(({ info }) => info.summary !== true || info.error || request.compact);
  return { replies, last, followedBy };
}

export function isOpenCall({ type, state }: Part): boolean {
  return type === "tool" && state?.status !== "completed" && state?.status !== "error";
}

export function isAbort(error: HostError | undefined): boolean {
  return error?.name === "MessageAbortedError";
}

export function failureOf({ name, data }: HostError): SessionEnding {
  const wait = data.responseHeaders?.["retry-after"];
  const words = [`${name}:`, data.message, clip(data.responseBody ?? "", 2000), wait && `retry-after: ${wait}`];
  return { how: "failed", message: words.filter(Boolean).join(" "), status: data.statusCode };
}

/** How the prompt was answered; `undefined` while the answer is not complete, and for one that was aborted. */
export function endingOf({ replies, last }: Thread): SessionEnding | undefined {
  if (last?.info.time.completed === undefined) return undefined;
  // A reply that a crash cut off keeps its open calls for ever.
  if (replies.some(({ info, parts }) => info.time.completed !== undefined && parts.some(isOpenCall))) return undefined;
  const { error, finish } = last.info;
  if (error) return isAbort(error) ? undefined : failureOf(error);
  if (finish === undefined || finish === "tool-calls" || finish === "unknown") {
    const dismissed = last.parts.find(({ state }) => DISMISSED.test(state?.error ?? ""));
    const asked = questionsSchema.safeParse(dismissed?.state?.input).data;
    if (asked) return { how: "refused", message: `The user dismissed the worker's question: ${wordQuestions(asked)}` };
    const refused = last.parts.find(({ state }) => REFUSED.test(state?.error ?? ""));
    return refused && { how: "refused", message: `The user refused the worker a call of ${refused.tool}.` };
  }
  const texts = last.parts.flatMap(({ type, text, synthetic }) => (type === "text" && text && !synthetic ? text : []));
  return { how: "answered", text: texts.join("\n"), reason: finish };
}

/** A resend adds no message: the model must still have the prompt, and must not be left to continue its own words. */
export function canResend(thread: Thread | undefined): boolean {
  const parts = thread?.last?.parts ?? [];
  const endsInWords = parts.some(({ text }) => text) && !parts.some(({ type }) => type === "tool");
  return thread?.followedBy === undefined && !endsInWords;
}
