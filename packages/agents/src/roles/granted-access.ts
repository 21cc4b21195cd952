import type { ToolLimits } from "@dogged/core";
import { ALL_SERVERS, reachesOutside } from "../launch/tool-names.js";
import type { Role } from "./role.js";

/** Tools by name, on or off. `*` is for those that are not named. */
type Switches = Readonly<Record<string, boolean>>;
/** An action, or one for each tool, or for each pattern of a tool. */
export type Permission = string | boolean | { readonly [name: string]: Permission };

/** The keys with which Claude Code and OpenCode limit an agent. */
export interface ToolSettings {
  readonly tools?: readonly string[] | Switches | undefined;
  readonly disallowedTools?: readonly string[] | undefined;
  readonly permission?: Permission | undefined;
  readonly permissionMode?: string | undefined;
  readonly hooks?: Readonly<Record<string, unknown>> | undefined;
  readonly readonly?: boolean | undefined;
}

const ABILITIES = {
  read: { words: "read files", tools: ["read"] },
  edit: { words: "edit files", tools: ["edit", "write", "multiedit", "patch", "apply_patch"] },
  run: { words: "run commands", tools: ["bash"] },
} as const;
type Ability = keyof typeof ABILITIES;

/** `part`: only for some paths or commands, or only after a question, which nobody would be there to answer. */
const EXTENTS = ["none", "part", "all"] as const;
type Extent = (typeof EXTENTS)[number];
const least = (extents: readonly Extent[]): Extent => EXTENTS.find((extent) => extents.includes(extent)) ?? "all";
const most = (extents: readonly Extent[]): Extent => EXTENTS.findLast((extent) => extents.includes(extent)) ?? "none";

/** For each entry, such as `Read` or `Bash(git diff:*)`, that names one of the tools: how much of it. */
function named(entries: readonly string[], tools: readonly string[]): Extent[] {
  return entries.flatMap((entry): Extent[] => {
    const [name = "", pattern = "*)"] = entry.toLowerCase().split("(");
    if (![...tools, "*", "all", "all tools"].includes(name.trim())) return [];
    return [/^\*{1,2}\)$/.test(pattern) ? "all" : "part"];
  });
}

/** `rest` is for what none of the rule's patterns matches. */
function extentOf(rule: Permission, rest: Extent = "all"): Extent {
  if (typeof rule !== "object") return rule === true || rule === "allow" ? "all" : rule === "ask" ? "part" : "none";
  const extents = [...Object.values(rule).map((inner) => extentOf(inner, rest)), ...("*" in rule ? [] : [rest])];
  if (least(extents) === "all") return "all";
  return most(extents) === "none" ? "none" : "part";
}

/** What has no rule is allowed. A rule for all tools gives way to a later rule for one, and not to an earlier one. */
function ruled(rules: Permission, tools: readonly string[]): Extent {
  if (typeof rules !== "object") return extentOf(rules);
  const matching = Object.entries(rules).filter(([name]) => name === "*" || tools.includes(name.toLowerCase()));
  const counting = matching.filter(([name], at) => name !== "*" || at === matching.length - 1);
  const rest = extentOf(rules["*"] ?? true);
  return least(counting.map(([, rule]) => extentOf(rule, rest)));
}

function granted(names: readonly string[], settings: ToolSettings): Extent {
  const { tools = {}, disallowedTools = [], permission = {}, permissionMode, hooks = {} } = settings;
  const changes = names === ABILITIES.edit.tools || names === ABILITIES.run.tools;
  return least([
    Array.isArray(tools) ? most(named(tools, names)) : ruled(tools as Switches, names),
    ...named(disallowedTools, names).map((denied) => (denied === "all" ? "none" : "part")),
    ruled(permission, names),
    changes && (permissionMode?.toLowerCase() === "plan" || settings.readonly) ? "none" : "all",
    // Such a hook may refuse any call, and it is not run here.
    changes && "PreToolUse" in hooks ? "part" : "all",
  ]);
}

/** The tools that the settings limit by name, and those that they allow by name if they allow no others. */
function byName({ tools = {}, disallowedTools = [], permission = {} }: ToolSettings): [string[], string[][]] {
  const bare = (entry: string): string => entry.split("(")[0]?.trim() ?? "";
  const limited = disallowedTools.map(bare);
  const lists = Array.isArray(tools) && named(tools, []).length === 0 ? [tools.map(bare)] : [];
  for (const rules of [tools, permission]) {
    if (typeof rules !== "object" || Array.isArray(rules)) continue;
    const entries: [string, Permission][] = Object.entries(rules);
    const allowed = (name: string): boolean => ruled(rules as Permission, [name.toLowerCase()]) === "all";
    const names = entries.map(([name]) => name).filter((name) => name !== "*");
    limited.push(...names.filter((name) => !allowed(name)));
    if (entries.some(([name, rule]) => name === "*" && extentOf(rule) !== "all")) lists.push(names.filter(allowed));
  }
  return [limited, lists];
}

/** What the settings deny beside files and commands. A tool that is allowed only in part is denied. */
export function toolLimitsOf(settings: ToolSettings): ToolLimits | undefined {
  const [limited, [list, ...otherLists]] = byName(settings);
  const covered: readonly string[] = [
    "*",
    "webfetch",
    "websearch",
    ...Object.values(ABILITIES).flatMap(({ tools }) => tools),
  ];
  const web = ["WebFetch", "WebSearch"].filter((tool) => granted([tool.toLowerCase()], settings) !== "all");
  const own = limited.filter((tool) => !covered.includes(tool.toLowerCase()));
  const denied = [...new Set([...own.filter((tool) => tool !== ALL_SERVERS), ...web])];
  const isServer = (tool: string): boolean => reachesOutside(tool) && tool !== "external_directory";
  const listedServers = list?.filter((tool) => isServer(tool) && otherLists.every((other) => other.includes(tool)));
  const mcpTools = own.includes(ALL_SERVERS) ? [] : listedServers?.includes(ALL_SERVERS) ? undefined : listedServers;
  return denied.length > 0 || mcpTools ? { denied, required: own.filter(reachesOutside), mcpTools } : undefined;
}

/** The widest access whose every use of files and commands the settings allow, and how it differs from them. */
export function grantedAccess(settings: ToolSettings): { access: Role["access"]; differences: string[] } {
  const may = (ability: Ability): Extent => granted(ABILITIES[ability].tools, settings);
  // A command can read whatever the tool for reading can.
  if (may("edit") === "all" && may("run") === "all" && may("read") !== "part")
    return { access: "write", differences: [] };
  const access = may("read") === "all" ? "read-only" : "none";
  const lost = (["read", "edit", "run"] as const).filter(
    (ability) => may(ability) !== "none" && (ability !== "read" || access === "none"),
  );
  const wider = lost.some((ability) => ability !== "read") ? "write" : "read-only";
  const words = lost.map((ability) => ABILITIES[ability].words).join(" or ");
  const difference = `it may not ${words} here, since \`access: ${wider}\` would allow more than the file does. Add that line if you accept it.`;
  return { access, differences: lost.length > 0 ? [difference] : [] };
}
