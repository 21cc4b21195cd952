export { installAgents, REPOSITORY } from "./install.js";
export { PROGRAMS, type Program, type ProgramName } from "./programs.js";
export { agentSandbox, type Sandbox, type SandboxOptions } from "./sandbox.js";
export { echoServer, steps } from "./scripts.js";
