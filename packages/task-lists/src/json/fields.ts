import { z } from "zod";
import type { ListedTask } from "../schema.js";

const lineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n").trim();

export const id = z
  .union([z.string(), z.number()], "expected text or a number")
  .transform((value) => String(value).trim());

/** Ids as a list, or as one text with commas. */
export const ids = z
  .union([z.array(id), id.transform((value) => value.split(",").map((each) => each.trim()))], "expected a list of ids")
  .nullish()
  .transform((value) => value?.filter(Boolean) ?? []);

const texts = z.union([z.string().transform((value) => [value]), z.array(z.string())], "expected text").nullish();

export const prose = texts.transform((value) => lineFeeds(value?.join("\n") ?? ""));

export const commands = texts.transform((value) => value?.map(lineFeeds).filter(Boolean) ?? []);

const criterion = z.union([z.string(), z.record(z.string(), z.unknown()).transform((value) => JSON.stringify(value))]);

/** A list, or one text with a criterion on each line. */
export const criteria = z
  .union(
    [
      z.array(criterion),
      z
        .string()
        .transform((value) => value.split("\n").map((line) => line.trim().replace(/^[-*+] (?:\[[ xX]\] )?/, ""))),
    ],
    "expected text or a list of texts",
  )
  .nullish()
  .transform((value) => value?.map(lineFeeds).filter(Boolean) ?? []);

const PRIORITIES = ["critical", "high", "medium", "low"];

/** A number, `P2` or a word. Anything else is no priority. */
export const priority = id.nullish().transform((value) => {
  const word = PRIORITIES.indexOf(value?.toLowerCase() ?? "");
  const number = word >= 0 ? word : Number.parseFloat(value?.replace(/^p/i, "") ?? "");
  return Number.isFinite(number) ? number : undefined;
});

export const status = z
  .string()
  .nullish()
  .transform((value) => value?.trim().toLowerCase());

export function stateOf(word: string | undefined): ListedTask["state"] {
  if (["done", "completed", "complete", "closed"].includes(word ?? "")) return "done";
  return ["deferred", "cancelled", "canceled", "skipped", "tombstone"].includes(word ?? "") ? "skipped" : "open";
}

/** The parts that are not empty, each after its label. */
export function paragraphs(first: string, labelled: Readonly<Record<string, string>>): string {
  const rest = Object.entries(labelled).map(([label, text]) => text && `${label}:\n${text}`);
  return [first, ...rest].filter(Boolean).join("\n\n");
}
