import type { FrozenSkill } from "./freeze-skills.js";

function section({ name, description, path, hash, checklist }: FrozenSkill): string {
  const items = checklist.map((item) => `- ${item}`);
  return [`## ${name}`, description, `Manual: ${path}`, `Hash: ${hash}`, ...items].filter(Boolean).join("\n");
}

/** Tells an agent about skills without spending its context on their manuals. Empty if there are none. */
export function skillsPrompt(skills: readonly FrozenSkill[]): string {
  if (skills.length === 0) return "";
  const opening =
    "# Skills\n\nFollow these where they apply. Each checklist is an excerpt: read the manual for the rest.";
  return [opening, ...skills.map(section)].join("\n\n");
}
