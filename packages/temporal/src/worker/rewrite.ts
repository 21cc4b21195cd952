import { type AgentCall, type Environment, escapeRegExp, MASK, secretsOf } from "@dogged/core";
import type { Work } from "../protocol.js";

export type Rewrite = (text: string) => string;
export type Moves = readonly (readonly [from: string, to: string])[];

/** Replaces each folder's path wherever it stands whole or begins a longer path. The deepest folder wins. */
export function relocation(moves: Moves): Rewrite {
  const targets = new Map(moves.filter(([from]) => from !== "/"));
  const sources = [...targets.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
  const pattern = new RegExp(`(?<![\\w.-])(?:${sources.join("|")})(?![\\w-]|\\.\\w)`, "g");
  return (text) => text.replace(pattern, (path) => targets.get(path) ?? path);
}

/** Text as it reads when its UTF-8 bytes are taken for characters, which lets output be rewritten whatever it holds. */
export const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

/** Masks the secrets of this machine, which the coordinator could not know for secrets. */
export function masking(env: Environment, spell: Rewrite = (text) => text): Rewrite {
  const secrets = secretsOf(env).map(spell);
  return (text) => secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
}

/** A copy of a JSON value with every string rewritten. Keys stay. */
export function rewriteJson<Value>(value: Value, rewrite: Rewrite): Value {
  return JSON.parse(JSON.stringify(value), (_key, item) => (typeof item === "string" ? rewrite(item) : item));
}

/** The call as it must be made here. Shell text is left alone: a path put into it could change its meaning. */
export function relocateWork(work: Work, move: Rewrite): Work {
  const place = { cwd: move(work.call.cwd), env: rewriteJson(work.call.env ?? {}, move) };
  if (work.kind === "command") return { ...work, call: { ...work.call, ...place } };
  const { prompt, systemPrompt, extraDirectories } = work.call;
  const texts: Partial<AgentCall> = rewriteJson({ prompt, systemPrompt, extraDirectories }, move);
  return { ...work, call: { ...work.call, ...place, ...texts } };
}
