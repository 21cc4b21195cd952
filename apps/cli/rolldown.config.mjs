import { commandSpecs, operations } from "@dogged/sdk";
import { bundle } from "../../tooling/config/bundle.mjs";
import { codeCache } from "../../tooling/config/code-cache.mjs";

const constants = { BUILT_IN_COMMANDS: JSON.stringify(commandSpecs(Object.values(operations))) };

// Node starts CommonJS sooner than modules, and takes compiled code only for CommonJS.
export default bundle(
  { cli: "src/dogged.ts" },
  { format: "cjs", plugins: [codeCache("dogged.js", "cli.js")], constants },
);
