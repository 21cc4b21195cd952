export { type Finished, type Running, startDogged } from "./cli.js";
export { installAgents, installPackages, installPrograms, REPOSITORY } from "./install.js";
export { PROGRAMS, type Program, type ProgramName } from "./programs.js";
export { agentSandbox, linkPrograms, type Sandbox, type SandboxOptions } from "./sandbox.js";
export { echoServer, steps } from "./scripts.js";
