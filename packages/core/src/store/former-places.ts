// A journal is never rewritten, so the paths in it are brought up to date as it is read.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DoggedError, messageOf } from "@dogged/errors";
import { writeDurably } from "@dogged/system";
import { escapeRegExp } from "@dogged/text/pure";
import type { RunPaths } from "./paths.js";
import { isPlace, type Place } from "./project-record.js";

/** Every place where a run has been, the present one last. Only a run that has moved has the file. */
const placesFile = (paths: RunPaths): string => join(paths.directory, "places.json");

function readPlaces(paths: RunPaths): Place[] {
  const file = placesFile(paths);
  if (!existsSync(file)) return [];
  try {
    const places: unknown = JSON.parse(readFileSync(file, "utf8"));
    if (Array.isArray(places) && places.every(isPlace)) return places;
    throw new Error("it is not a list of places");
  } catch (cause) {
    throw new DoggedError("places-unreadable", `${file} cannot be read: ${messageOf(cause)}`, {
      hint: "Restore it from a backup. If you delete it, the run looks for its files where they were before the move.",
      cause,
    });
  }
}

/** Safe to repeat. */
export async function addPlaces(paths: RunPaths, former: readonly Place[], present: Place): Promise<void> {
  const all = [...readPlaces(paths), ...former, present];
  const places = all.filter(
    (place, at) =>
      at === all.findLastIndex((other) => other.root === place.root && other.directory === place.directory),
  );
  if (places.length > 1) await writeDurably(placesFile(paths), `${JSON.stringify(places)}\n`);
}

/** Gives a stored JSON value with the paths of today, and leaves the value that it was given alone. */
export type Relocate = <Value>(stored: Value) => Value;

/** Longest first, as one place may lie inside another. */
function anyOf(paths: readonly string[]): string {
  const sorted = [...paths].sort((a, b) => b.length - a.length);
  return sorted.map(escapeRegExp).join("|");
}

function mapTexts(value: unknown, map: (text: string) => string): unknown {
  if (typeof value === "string") return map(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, map));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [map(key), mapTexts(item, map)]));
}

/**
 * A state directory is replaced wherever it is named, as in a prompt or a hint: its name has a hash, and can mean
 * nothing else. A root such as `/app` can, so it is replaced only in a text that is one path.
 */
export function relocationOf(paths: RunPaths): Relocate {
  const places = readPlaces(paths);
  const present = places.at(-1);
  if (!present) return (stored) => stored;
  const directories = places.map(({ directory }) => directory);
  const inDirectory = `(${anyOf(directories)})(?![\\w-]|\\.\\w)`;
  const inRoot = `^(?:${anyOf(places.map(({ root }) => root))})(?=$|/[^\\n]*$)`;
  // The present place is among them, so a path that is up to date stays as it is.
  const pattern = new RegExp(`${inDirectory}|${inRoot}`, "g");
  const map = (text: string): string =>
    text.replace(pattern, (_match, directory?: string) => (directory ? present.directory : present.root));
  return <Value>(stored: Value): Value => mapTexts(stored, map) as Value;
}
