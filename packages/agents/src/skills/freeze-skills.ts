import { basename, dirname, join, resolve } from "node:path";
import { clip, oneLine, plainText, readTextFile } from "@dogged/core";
import { DoggedError, hasCode, isDoggedError, messageOf } from "@dogged/errors";
import { z } from "zod";
import { splitFrontMatter } from "../roles/front-matter.js";
import { checklistOf } from "./checklist.js";
import { hashSkill } from "./folder-hash.js";

/** A skill as it was when the run started. */
export const frozenSkillSchema = z.object({
  name: z.string(),
  description: z.string(),
  /** The absolute path of its `SKILL.md`. */
  path: z.string(),
  /** SHA-256 of its folder. */
  hash: z.string(),
  checklist: z.array(z.string()),
});
export type FrozenSkill = z.infer<typeof frozenSkillSchema>;

export interface MissingSkill {
  readonly name: string;
  /** The files that were looked for, in order. */
  readonly searched: string[];
}

interface SkillRoots {
  readonly projectRoot: string;
  /** The user's home directory. Without it, only the project is searched. */
  readonly home?: string | undefined;
}

const MANUAL = "SKILL.md";
const SKILL_FOLDERS = [".dogged/skills", ".agents/skills", ".claude/skills"];
const MAX_MANUAL_BYTES = 1024 * 1024;

function placesOf(name: string, { projectRoot, home }: SkillRoots): string[] {
  if (name.includes("/") || name === "." || name === "..") {
    const path = home && name.startsWith("~/") ? join(home, name.slice(2)) : resolve(projectRoot, name);
    return [basename(path) === MANUAL ? path : join(path, MANUAL)];
  }
  const roots = new Set(home ? [projectRoot, home] : [projectRoot]);
  return [...roots].flatMap((root) => SKILL_FOLDERS.map((folder) => resolve(root, folder, name, MANUAL)));
}

/** Skills are written for other programs too, and often not as valid YAML, so only this one key is read. */
function descriptionOf(frontMatter: string): string {
  const value = /^description:(?:[ \t]*[>|][+-]?(?=\n))?(.*(?:\n[ \t].*)*)/m.exec(frontMatter)?.[1] ?? "";
  const line = oneLine(plainText(value));
  return clip(line.replace(/^(["'])(.*)\1$/, "$2"), 240);
}

async function freezeFirst(paths: readonly string[]): Promise<FrozenSkill | undefined> {
  for (const path of paths) {
    try {
      const manual = await readTextFile(path, { maxBytes: MAX_MANUAL_BYTES });
      const { frontMatter = "", body } = splitFrontMatter(manual);
      const folder = dirname(path);
      const hash = await hashSkill(folder, manual);
      const name = basename(folder);
      return { name, description: descriptionOf(frontMatter), path, hash, checklist: checklistOf(body, name) };
    } catch (cause) {
      if (hasCode(cause, "file-not-found")) continue;
      if (isDoggedError(cause)) throw cause;
      throw new DoggedError("file-unreadable", `The skill in ${dirname(path)} cannot be read: ${messageOf(cause)}`, {
        hint: "Check the permissions of its files.",
        cause,
      });
    }
  }
  return undefined;
}

/** Finds skills by name, or by a path with a `/` in it. A skill that is there and cannot be read is an error. */
export async function freezeSkills(
  names: readonly string[],
  roots: SkillRoots,
): Promise<{ skills: FrozenSkill[]; missing: MissingSkill[] }> {
  const skills = new Map<string, FrozenSkill>();
  const missing: MissingSkill[] = [];
  for (const name of new Set(names)) {
    const searched = placesOf(name, roots);
    const skill = await freezeFirst(searched);
    if (skill) skills.set(skill.path, skill);
    else missing.push({ name, searched });
  }
  return { skills: [...skills.values()], missing };
}
