import type { ToolLimits } from "@dogged/core";
import { type Role, withHash } from "./role.js";

const NARROWEST_FIRST = ["none", "read-only", "write"] as const;
const both = (a: readonly string[], b: readonly string[]): string[] => [...new Set([...a, ...b])];

function joined(a: ToolLimits | undefined, b: ToolLimits | undefined): ToolLimits | undefined {
  if (!a || !b) return a ?? b;
  const mcpTools = a.mcpTools?.filter((tool) => b.mcpTools?.includes(tool) ?? true) ?? b.mcpTools;
  return { denied: both(a.denied, b.denied), required: both(a.required, b.required), mcpTools };
}

/** `role`, held to the limits of another file that has its name too: whoever names the role may mean either. */
export function heldTo(role: Role, other: Role): Role {
  const access = NARROWEST_FIRST.find((level) => level === role.access || level === other.access) ?? "none";
  const toolLimits = access === "none" ? undefined : joined(role.toolLimits, other.toolLimits);
  const held = withHash({ ...role, access, toolLimits, file: role.file ?? other.file });
  if (held.hash === role.hash) return role;
  const warning = `${other.file}: it has the name "${role.name}" too, so its limits hold for that role. Rename it if they should not.`;
  return { ...held, warnings: [...(role.warnings ?? []), warning] };
}
