// Checks the GitHub workflows with actionlint.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { installPrograms, REPOSITORY } from "./index.js";

const prefix = join(REPOSITORY, ".cache", "actionlint");
installPrograms(prefix, ["--no-deps", "actionlint=1.7.12"], "Install micromamba, which fetches actionlint.");
const { status, error } = spawnSync(join(prefix, "bin", "actionlint"), { cwd: REPOSITORY, stdio: "inherit" });
if (error) throw error;
process.exitCode = status ?? 1;
