import type { FrozenSkill } from "../skills/freeze-skills.js";
import { skillsPrompt } from "../skills/skills-prompt.js";
import type { Role } from "./role.js";

export interface SystemPromptParts {
  readonly role?: Pick<Role, "name" | "prompt"> | undefined;
  readonly skills?: readonly FrozenSkill[] | undefined;
  /** A name in any language (`German`, `日本語`) or a tag (`pt-BR`). */
  readonly language?: string | undefined;
  /** Comes last, so that it can refine the rest. */
  readonly extra?: string | undefined;
}

function languagePrompt(language: string): string {
  const isTag = /^[a-z]{2}(?:-[A-Z][a-z]{3})?(?:-(?:[A-Z]{2}|\d{3}))?$/.test(language);
  const name = isTag ? new Intl.DisplayNames("en", { type: "language" }).of(language) : language;
  return `# Language

Write your answers in ${name}. Do not translate code, commands, paths, JSON keys, or any word or line that you are told to write exactly. In files, keep to the language that the project uses.`;
}

/** What is added to an agent's own system prompt; `undefined` if there is nothing to add. */
export function systemPromptFor({ role, skills = [], language, extra }: SystemPromptParts): string | undefined {
  const sections = [
    role && `# Your role: ${role.name}\n\n${role.prompt}`,
    skillsPrompt(skills),
    language?.trim() && languagePrompt(language.trim()),
    extra?.trim(),
  ];
  return sections.filter(Boolean).join("\n\n") || undefined;
}
