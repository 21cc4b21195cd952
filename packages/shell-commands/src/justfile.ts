import { posix } from "node:path";
import { expanded, type Recipe, type TaskCall } from "./recipes.js";

interface Task {
  readonly needs: readonly string[];
  readonly lines: string[];
}

const IMPORT = /^import\??\s+["'](.*)["']/;
const ALIAS = /^alias\s+([\w-]+)\s*:=\s*([\w-]+)/;
const ASSIGNMENT = /^(?:export\s+|set\s+)?([\w-]+)\s*:=(.*)$/;
const HEADER = /^@?([\w-]+)(?:'[^']*'|"[^"]*"|[^:'"])*:([^#]*)/;
const REFERENCE = /\{\{([^{}]*)\}\}/;
const TERM = /'([^']*)'|"([^"]*)"|([\w-]+(?:\(\))?)|\/|#.*/g;

/** An expression of strings and names that `+` and `/` join, as text with one reference for each name. */
function templateOf(expression: string): string {
  const terms = [...expression.matchAll(TERM)].filter(([term]) => !term.startsWith("#"));
  return terms.map(([term, single, double, name]) => single ?? double ?? (name ? `{{${name}}}` : term)).join("");
}

export function justRecipes({ file, folder, targets, variables: given, open }: TaskCall): Recipe[] {
  const tasks = new Map<string, Task>();
  const variables = new Map([["justfile_directory()", posix.dirname(file)]]);
  const files = new Set([file]);
  for (const path of files) {
    let task: Task | undefined;
    for (const line of (open(path) ?? "").replace(/\\\r?\n\s*/g, " ").split(/\r?\n/)) {
      const [imported, alias, assignment, header] = [IMPORT, ALIAS, ASSIGNMENT, HEADER].map((form) => form.exec(line));
      if (/^\s/.test(line)) task?.lines.push(line.replace(/^[\s@-]+/, ""));
      else if (imported?.[1]) files.add(posix.resolve(posix.dirname(path), imported[1]));
      else if (alias?.[1]) variables.set(`alias ${alias[1]}`, alias[2] ?? "");
      else if (assignment?.[1]) variables.set(assignment[1], templateOf(assignment[2] ?? ""));
      else if (header?.[1]) {
        task = { needs: header[2]?.match(/[\w-]+/g) ?? [], lines: [] };
        tasks.set(header[1], task);
      }
    }
  }
  const lookUp = (expression: string): string =>
    /^[\w-]+(\(\))?$/.test(expression)
      ? (given.get(expression) ?? variables.get(expression) ?? "")
      : templateOf(expression);
  const cwd = posix.resolve(folder, variables.get("working-directory") ?? ".");
  const recipes: Recipe[] = [];
  const wanted = new Set(targets.length > 0 ? targets : [...tasks.keys()].slice(0, 1));
  for (const name of wanted) {
    const { needs = [], lines = [] } = tasks.get(variables.get(`alias ${name}`) ?? name) ?? {};
    for (const need of needs) wanted.add(need);
    const texts = lines[0]?.startsWith("#!") ? [lines.join("\n")] : lines;
    for (const text of texts) recipes.push({ text: expanded(text, REFERENCE, lookUp), folder: cwd });
  }
  return recipes;
}
