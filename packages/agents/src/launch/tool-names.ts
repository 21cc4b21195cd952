// Claude Code and OpenCode have different names for one tool, and a role may be written for either.

export const ALL_SERVERS = "mcp__*";

/** Claude Code's name and OpenCode's, where each has the tool. */
const BUILT_IN: readonly (readonly [claude: string | undefined, opencode: string | undefined])[] = [
  ["WebFetch", "webfetch"],
  ["WebSearch", "websearch"],
  ["Task", "task"],
  ["Agent", "task"],
  ["Skill", "skill"],
  ["Grep", "grep"],
  ["Glob", "glob"],
  ["LS", "list"],
  ["LSP", "lsp"],
  ["TodoWrite", "todowrite"],
  ["TodoRead", "todoread"],
  ["AskUserQuestion", "question"],
  ["NotebookEdit", undefined],
  [undefined, "doom_loop"],
  [undefined, "plan_enter"],
  [undefined, "plan_exit"],
];

const builtIn = (tool: string): (typeof BUILT_IN)[number] | undefined =>
  BUILT_IN.find((names) => names.some((name) => name?.toLowerCase() === tool.toLowerCase()));

/** Whether it names an MCP server, a tool of one, or `external_directory`: a way to what lies outside the project. */
export const reachesOutside = (tool: string): boolean => /[_*]/.test(tool) && !builtIn(tool);

/** `undefined` if Claude Code has no rule that means the same. In `db_query`, only OpenCode knows where the server ends. */
export function claudeName(tool: string): string | undefined {
  if (!reachesOutside(tool)) return builtIn(tool)?.[0] ?? (/^[A-Z]\w*$/.test(tool) ? tool : undefined);
  const name = tool.startsWith("mcp__") ? tool.replace(/__\*$/, "") : tool.replace(/^([\w-]+)_\*$/, "mcp__$1");
  return /^mcp__[\w-]+$/.test(name) ? name : undefined;
}

/** A pattern for OpenCode's `permission`. */
export function opencodeName(tool: string): string {
  if (!tool.startsWith("mcp__")) return builtIn(tool)?.[1] ?? tool;
  const [, server, ...rest] = tool.split("__");
  return `${server}_${rest.join("__") || "*"}`;
}
