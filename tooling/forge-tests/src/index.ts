export { type GiteaRepository, type GiteaRepositoryOptions, giteaRepository } from "./gitea-repository.js";
export { callGitea, type GiteaAccess, type GiteaServer, installGitea, startGitea } from "./gitea-server.js";
export type { Exchange, Fault } from "./github/server.js";
export { type GitHubStandIn, githubStandIn, type StandInOptions } from "./github/stand-in.js";
export type { CheckRun } from "./github/store.js";
