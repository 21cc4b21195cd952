import { listed } from "@dogged/core";
import { splitFrontMatter } from "./front-matter.js";
import { grantedAccess, toolLimitsOf } from "./granted-access.js";
import type { RoleDefinition } from "./role.js";
import { invalidRole, type ReadSettings, readSettings } from "./role-settings.js";
import { assertNoStraySetting } from "./stray-settings.js";

const CLAUDE_MODEL = /^(?:sonnet|opus|haiku|claude-)/i;

/** Another program's file names no agent, and its model's name means something to that program alone. */
function modelOf({ settings, isForeign }: ReadSettings): Pick<RoleDefinition, "model" | "modelFor"> {
  const { model, agent, name } = settings;
  if (model === undefined || model.toLowerCase() === "inherit") return {};
  if (agent !== undefined) return { model };
  if (isForeign && model.includes("/")) return { model, modelFor: "opencode" };
  return (isForeign || name !== undefined) && CLAUDE_MODEL.test(model) ? { model, modelFor: "claude" } : { model };
}

/**
 * The role that a file defines, and the other name that it gives itself. What it leaves out comes from `base`, the
 * built-in role that it overrides.
 */
export async function parseRoleFile(
  { name, file, text }: { readonly name: string; readonly file: string; readonly text: string },
  base: RoleDefinition | undefined,
): Promise<{ role: RoleDefinition; alias: string | undefined }> {
  const { frontMatter, body } = splitFrontMatter(text);
  // Taken as instructions, the block would lose its `access: read-only` without a word.
  if (frontMatter === undefined && body.startsWith("---")) {
    const hint = "Put a line of just `---` before and after the settings.";
    throw invalidRole(file, "its front matter is not closed.", hint);
  }
  const read = await readSettings(file, frontMatter ?? "");
  const { settings, unknown } = read;
  assertNoStraySetting(file, text, body, frontMatter === undefined ? undefined : settings);
  if (settings.disable) throw invalidRole(file, "it is disabled.", "Remove its `disable`, or choose another role.");
  const prompt = body || base?.prompt;
  if (!prompt) throw invalidRole(file, "it has no instructions.", "Describe the role's job below the front matter.");
  const { description = base?.description ?? "", skills = [], agent, maxTurns } = settings;
  const granted = grantedAccess(settings);
  const access = settings.access ?? (granted.access === "write" && base ? base.access : granted.access);
  const warnings = [
    ...(settings.access ? [] : granted.differences),
    ...(unknown.length > 0 ? [`these keys have no effect: ${listed(unknown)}.`] : []),
  ].map((warning) => `${file}: ${warning}`);
  const toolLimits = access === "none" ? undefined : toolLimitsOf(settings);
  const role = { name, description, access, toolLimits, agent, ...modelOf(read), skills, maxTurns, prompt, file };
  return { role: warnings.length > 0 ? { ...role, warnings } : role, alias: settings.name?.toLowerCase() };
}
