import { posix } from "node:path";
import { printedBy } from "./expand-shell.js";
import { expanded, type Recipe, type TaskCall, wordsOf } from "./recipes.js";

interface Rule {
  readonly targets: readonly string[];
  readonly needs: readonly string[];
  readonly lines: string[];
}

const ASSIGNMENT = /^(?:(?:export|override)\s+)*([^\s:=#]+?)\s*(:{0,3}|[?+!])=\s*(.*)$/;
const DEFINITION = /^define\s+([^\s:=]+).*\n([\s\S]*?)^endef\b/gm;
const INCLUDE = /^[-s]?include\s+(.*)$/;
const RULE = /^([^:=]+?)\s*&?::?(.*)$/;
/** The innermost one. */
const REFERENCE = /\$(\([^$()]*\)|\{[^${}]*\}|[@<^*\w])/;
/** Holds the place of `$$` while the rest is expanded. */
const DOLLAR = "\uE000";
const BUILT_IN = { MAKE: "make", SHELL: "sh", CC: "cc", CXX: "c++", AR: "ar", RM: "rm -f" };
/** Bounds pattern rules that need ever longer names. */
const MOST_TARGETS = 10_000;

/** What `%` stands for; `undefined` if the pattern does not match. */
function stemOf(pattern: string, target: string): string | undefined {
  const [start = "", end] = pattern.split("%");
  if (end === undefined) return posix.normalize(pattern) === posix.normalize(target) ? "" : undefined;
  const matches = target.length > start.length + end.length && target.startsWith(start) && target.endsWith(end);
  return matches ? target.slice(start.length, target.length - end.length) : undefined;
}

/** Takes every branch of a conditional, and knows few of make's functions. */
export function makeRecipes(call: TaskCall): Recipe[] {
  const recipes: Recipe[] = [];
  const rules: Rule[] = [];
  const variables = new Map(Object.entries({ ...BUILT_IN, CURDIR: call.folder, PWD: call.folder }));
  const included = new Set<string>();
  include(call.file);
  make();
  return recipes;

  function include(file: string): void {
    if (included.has(file)) return;
    included.add(file);
    assign("MAKEFILE_LIST", "+", file);
    const text = (call.open(file) ?? "")
      .replaceAll("\r\n", "\n")
      .replace(/\\\n\s*/g, " ")
      .replace(DEFINITION, (_all, name: string, body: string) => {
        variables.set(name, body);
        return "";
      });
    let rule: Rule | undefined;
    for (const line of text.split("\n")) {
      if (rule && line.startsWith("\t")) rule.lines.push(line);
      else rule = readLine(line.replace(/#.*/, "").trim()) ?? rule;
    }
  }

  function make(): void {
    const first = rules.flatMap(({ targets }) => targets).find((target) => !/^\.[^/]*$|%/.test(target));
    const usual = expand("$(.DEFAULT_GOAL)") || first || "";
    const wanted = new Set(call.targets.length > 0 ? call.targets : [usual]);
    for (const target of wanted) {
      const matching = rules.flatMap((rule) => {
        const stem = rule.targets.map((pattern) => stemOf(pattern, target)).find((each) => each !== undefined);
        return stem === undefined ? [] : [{ ...rule, stem, needs: rule.needs.map((need) => need.replace("%", stem)) }];
      });
      const hasOwnRecipe = matching.some(({ stem, lines }) => stem === "" && lines.length > 0);
      const used = matching.filter(({ stem }) => stem === "" || !hasOwnRecipe);
      const all = used.flatMap(({ needs }) => needs);
      for (const { needs, lines, stem } of used) {
        const automatic = { "@": target, "<": needs[0] ?? all[0] ?? "", "^": all.join(" "), "*": stem };
        run(lines.map((line) => expand(line, new Map(Object.entries(automatic)))).join("\n"));
        // A pattern rule is not applied to what it needs itself.
        const next = needs.filter((need) => stem === "" || !need.includes(target));
        if (wanted.size < MOST_TARGETS) for (const need of next) wanted.add(need);
      }
    }
  }

  /** Gives the rule that the line begins, if it does. */
  function readLine(line: string): Rule | undefined {
    const [, name, operator = "", value = ""] = ASSIGNMENT.exec(line) ?? [];
    if (name) return void assign(name, operator, value);
    const plain = expand(line.replace(/;.*/, ""));
    for (const file of wordsOf(INCLUDE.exec(plain)?.[1] ?? "")) include(posix.resolve(call.folder, file));
    const [, targets, needs = ""] = RULE.exec(plain) ?? [];
    if (!targets) return undefined;
    if (needs.includes("=")) return readLine(needs.trim());
    // In `a.out b.out: %.out: %.in`, the pattern stands for the targets.
    const [own = "", pattern = targets] = needs.split(":").reverse();
    const inline = /;(.*)/.exec(line)?.[1];
    const rule = { targets: wordsOf(pattern), needs: wordsOf(own.replace("|", " ")), lines: inline ? [inline] : [] };
    rules.push(rule);
    return rule;
  }

  function assign(name: string, operator: string, value: string): void {
    const old = variables.get(name);
    if (operator === "!") run(expand(value));
    else if (operator === "+") variables.set(name, `${old ?? ""} ${value}`.trim());
    else if (operator.startsWith(":")) variables.set(name, expand(value).replaceAll("$", DOLLAR));
    else if (operator === "" || old === undefined) variables.set(name, value);
  }

  function run(lines: string): void {
    const text = lines.replace(/^[\s@+-]+/gm, "");
    const isOneShell = rules.some(({ targets }) => targets.includes(".ONESHELL"));
    for (const line of isOneShell ? [text] : text.split("\n")) recipes.push({ text: line, folder: call.folder });
  }

  /** The functions with which a makefile finds its own place. Any other gives nothing. */
  function apply(name: string, argument: string): string {
    const { folder } = call;
    if (name === "abspath" || name === "realpath") return posix.resolve(folder, argument);
    if (name === "dir") return argument.replace(/[^/]*$/, "") || "./";
    if (name === "firstword" || name === "lastword") return wordsOf(argument).at(name === "lastword" ? -1 : 0) ?? "";
    if (name !== "shell") return "";
    const printed = printedBy(argument);
    if (printed === undefined) run(argument.replaceAll(DOLLAR, "$"));
    return printed === undefined ? "" : posix.resolve(folder, printed);
  }

  function expand(text: string, automatic?: ReadonlyMap<string, string>): string {
    const escaped = (each: string): string => each.replaceAll("$$", DOLLAR);
    const lookUp = (reference: string): string => {
      const name = reference.replace(/^[({]|[)}]$/g, "");
      const [, called, argument = ""] = /^(\w+)\s+(.*)$/s.exec(name) ?? [];
      if (called) return apply(called, argument);
      return escaped(automatic?.get(name) ?? call.variables.get(name) ?? variables.get(name) ?? "");
    };
    return expanded(escaped(text), REFERENCE, lookUp).replaceAll(DOLLAR, "$");
  }
}
