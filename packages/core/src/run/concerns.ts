import { clip, plainText } from "@dogged/text";
import { type Finding, findingSchema } from "@dogged/verifier/schema";
import { z } from "zod";
import type { Host } from "../contracts/host.js";
import type { KeyedConcerns, RunState } from "../contracts/run-state.js";

/** What one event holds at most. */
const MOST_CONCERNS = 200;
const LONGEST_TEXT = 1000;

const listSchema = z.array(findingSchema).catch([]);

/** The `concerns` among the fields of a view or a result. A plugin's field of that name may hold something else. */
export function concernsIn(fields: Readonly<Record<string, unknown>> | undefined): Finding[] {
  return fields?.concerns === undefined ? [] : listSchema.parse(fields.concerns);
}

function distinctConcerns(concerns: readonly Finding[]): Finding[] {
  const identity = ({ code, path, line, message }: Finding): string => JSON.stringify([code, path, line, message]);
  return [...new Map(concerns.map((concern) => [identity(concern), concern])).values()];
}

/** All of a run's concerns, without repeats. `own` is what its kind's `view` gives. */
export function concernsOf(state: Readonly<RunState>, own: Readonly<Record<string, unknown>> | undefined): Finding[] {
  return distinctConcerns([...concernsIn(own), ...state.concerns.flatMap(({ concerns }) => concerns)]);
}

/** Concerns as a journal keeps them: plain text without secrets, and bounded. */
export function storedConcerns(given: readonly Finding[], { redact }: Host): Finding[] {
  const clean = (text: string): string => clip(redact(plainText(text)), LONGEST_TEXT);
  const all = distinctConcerns(
    given.map(({ code, path, line, message }) => ({
      code: clean(code),
      ...(path !== undefined && { path: clean(path) }),
      ...(line !== undefined && { line }),
      message: clean(message),
    })),
  );
  if (all.length <= MOST_CONCERNS) return all;
  const message = `${all.length - MOST_CONCERNS + 1} more concerns were not recorded.`;
  return [...all.slice(0, MOST_CONCERNS - 1), { code: "more-concerns", message }];
}

/** `known`, with the concerns under one key replaced. */
export function withConcerns(known: readonly KeyedConcerns[], { key, concerns }: KeyedConcerns): KeyedConcerns[] {
  const others = known.filter((entry) => entry.key !== key);
  return concerns.length > 0 ? [...others, { key, concerns }] : others;
}
