import { dirname, join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { importsOf, PACKAGES, ROOT } from "./workspace.js";

const BLOCKS = [
  ...["errors", "system", "path-set", "scheduler", "locks-and-leases", "event-log", "checkpoint-store"],
  ...["supervisor", "workspace", "dag-rerun-planner", "text"],
];
const LAYERS = [
  BLOCKS,
  ["core"],
  ["agents", "goal-loop", "dag", "script", "temporal", "opentelemetry"],
  ["sdk"],
  ["mcp", "dashboard", "opencode", "pi"],
  ["cli"],
];

const layerOf = (name: string) => LAYERS.findIndex((layer) => layer.includes(name));

function mayImport(from: string, to: string) {
  if (from === "testkit") return to === "errors" || to === "system";
  if (from === "cli" && (to === "opencode" || to === "pi")) return false;
  if (BLOCKS.includes(from)) return BLOCKS.includes(to);
  return layerOf(to) >= 0 && layerOf(to) < layerOf(from);
}

function siblingsImportedBy(name: string) {
  const folder = PACKAGES.find((known) => known.name === name)?.folder ?? "";
  const names = importsOf(folder).map(({ specifier }) => /^@dogged\/([^/]+)/.exec(specifier)?.[1]);
  return [...new Set(names)].filter((other): other is string => other !== undefined && other !== name);
}

describe.each(PACKAGES)("$folder", ({ name, folder }) => {
  test("imports only from the layers below its own", () => {
    expect(name === "testkit" || layerOf(name) >= 0).toBe(true);
    expect(siblingsImportedBy(name).filter((other) => !mayImport(name, other))).toEqual([]);
  });

  test("reaches no other package by a relative path", () => {
    const escaping = importsOf(folder).filter(
      ({ file, specifier }) =>
        specifier.startsWith(".") && !resolve(dirname(file), specifier).startsWith(join(ROOT, folder, "/")),
    );
    expect(escaping).toEqual([]);
  });
});

test("the building blocks have no cycle", () => {
  const reaches = (from: string, target: string, depth = 0): boolean =>
    depth > BLOCKS.length ||
    siblingsImportedBy(from).some((next) => next === target || reaches(next, target, depth + 1));
  expect(BLOCKS.filter((name) => reaches(name, name))).toEqual([]);
});

test("the scan finds the imports that it judges", () => {
  expect(siblingsImportedBy("core")).toEqual(expect.arrayContaining(["event-log", "supervisor", "workspace"]));
  expect([mayImport("dag", "goal-loop"), mayImport("event-log", "core"), mayImport("core", "testkit")]).toEqual([
    false,
    false,
    false,
  ]);
});
