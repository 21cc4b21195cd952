export { type FrozenSkill, freezeSkills, frozenSkillSchema, type MissingSkill } from "./freeze-skills.js";
export { skillsPrompt } from "./skills-prompt.js";
