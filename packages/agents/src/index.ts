export * from "./drivers/built-in.js";
export { opencodeErrorSchema, opencodeTokensSchema } from "./drivers/opencode-reader.js";
export { opencodeSessionDriver } from "./drivers/opencode-session.js";
export { appendRecord, readRecords, type SessionEnding, type SessionRecord } from "./host-session/records.js";
export {
  listTickets,
  mailboxOf,
  opencodeId,
  readTicket,
  type SessionTicket,
  ticketPath,
} from "./host-session/ticket.js";
export { canFind } from "./launch/programs.js";
export { ALL_SERVERS } from "./launch/tool-names.js";
export { loadRoles, type Roles, roleNamed } from "./roles/load-roles.js";
export { type Role, roleSchema } from "./roles/role.js";
export { type SystemPromptParts, systemPromptFor } from "./roles/system-prompt.js";
export { type FrozenSkill, freezeSkills, frozenSkillSchema, type MissingSkill } from "./skills/freeze-skills.js";
export { skillsPrompt } from "./skills/skills-prompt.js";
