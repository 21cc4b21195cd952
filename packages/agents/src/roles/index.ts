export { loadRoles, roleNamed } from "./load-roles.js";
export { type Role, roleSchema } from "./role.js";
export { type SystemPromptParts, systemPromptFor } from "./system-prompt.js";
