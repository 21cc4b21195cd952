import { dirname, join, relative, resolve } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { importGraph, importsOf, PACKAGES, ROOT, TOOLING } from "./workspace.js";

const BLOCKS = [
  "forge",
  ...["errors", "system", "path-set", "scheduler", "locks-and-leases", "event-log", "checkpoint-store"],
  "task-lists",
  ...["supervisor", "workspace", "dag-rerun-planner", "text", "shell-commands", "test-results", "verifier"],
];
const LAYERS = [
  BLOCKS,
  ["core"],
  [
    "agents",
    "goal-loop",
    "dag",
    "script",
    "backlog",
    "delivery",
    "cluster",
    "service",
    "temporal",
    "opentelemetry",
    "sandbox",
  ],
  ["sdk"],
  ["mcp", "dashboard", "opencode", "pi"],
  ["cli"],
];

/** The folders of core and the files beside them, lowest first. Each imports only from those before it. */
const CORE_ORDER = [
  ...["contracts", "store", "run", "agent", "executor", "closing-script.ts", "guard", "closing-main.ts"],
  ...[
    "step",
    "history",
    "verify",
    "worktree",
    "task",
    "branch",
    "upkeep",
    "runtime",
    "actions",
    "operations",
    "pure.ts",
    "plugin.ts",
    "index.ts",
  ],
];

type Graph = ReadonlyMap<string, readonly string[]>;

/** One circle for each import that leads back to where the search came from. */
function circlesIn(graph: Graph) {
  const circles: string[] = [];
  const done = new Set<string>();
  const visit = (node: string, path: string[]) => {
    if (path.includes(node)) circles.push([...path.slice(path.indexOf(node)), node].join(" -> "));
    else if (!done.has(node)) {
      for (const next of graph.get(node) ?? []) visit(next, [...path, node]);
      done.add(node);
    }
  };
  for (const node of graph.keys()) visit(node, []);
  return circles;
}

/** A folder that has no place in `order` may neither import nor be imported. */
function upwardImports(graph: Graph, order: readonly string[]) {
  const rankOf = (file: string) => order.indexOf(file.split("/")[0]);
  return [...graph].flatMap(([file, targets]) =>
    targets.filter((to) => rankOf(to) < 0 || rankOf(to) > rankOf(file)).map((to) => `${file} -> ${to}`),
  );
}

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

test.each([...PACKAGES.map(({ folder }) => folder), ...TOOLING])(
  "%s has no circle of imports, not even of types",
  (folder) => {
    expect(circlesIn(importGraph(folder))).toEqual([]);
  },
);

test("no import points upward inside core", () => {
  expect(upwardImports(importGraph("packages/core"), CORE_ORDER)).toEqual([]);
});

test("a circle and an upward import are found, however the import is written", ({ onTestFinished }) => {
  const folder = scratchDirectory(onTestFinished);
  writeFiles(folder, {
    "src/low/a.ts": 'import type {\n  B,\n} from "../high/b.js";\n',
    "src/high/b.ts": 'export type * from "./c.js";\n',
    "src/high/c.tsx": 'export const load = () => import("../low/a.js");\n',
    "src/stray/d.ts": 'import "../low/a.js";\n',
  });
  const graph = importGraph(relative(ROOT, folder));
  expect(circlesIn(graph)).toEqual(["high/b.ts -> high/c.tsx -> low/a.ts -> high/b.ts"]);
  expect(upwardImports(graph, ["low", "high"])).toEqual(["low/a.ts -> high/b.ts", "stray/d.ts -> low/a.ts"]);
});

test("the building blocks have no cycle", () => {
  expect(circlesIn(new Map(BLOCKS.map((name) => [name, siblingsImportedBy(name)])))).toEqual([]);
});

test("the scan finds the imports that it judges", () => {
  expect(siblingsImportedBy("core")).toEqual(expect.arrayContaining(["event-log", "supervisor", "workspace"]));
  expect([mayImport("dag", "goal-loop"), mayImport("event-log", "core"), mayImport("core", "testkit")]).toEqual([
    false,
    false,
    false,
  ]);
});
