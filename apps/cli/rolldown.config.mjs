import { chmodSync } from "node:fs";
import { commandSpecs, operations } from "@dogged/sdk";
import { bundle } from "../../tooling/config/bundle.mjs";

const constants = { BUILT_IN_COMMANDS: JSON.stringify(commandSpecs(Object.values(operations))) };
const executable = { name: "executable", writeBundle: () => chmodSync("dist/dogged.js", 0o755) };

// Node starts CommonJS sooner than modules.
export default bundle({ dogged: "src/dogged.ts" }, { format: "cjs", plugins: [executable], constants });
