import { bundle } from "../../tooling/config/bundle.mjs";
import { codeCache } from "../../tooling/config/code-cache.mjs";

// Node starts CommonJS sooner than modules, and takes compiled code only for CommonJS.
export default bundle({ cli: "src/dogged.ts" }, { format: "cjs", plugins: [codeCache("dogged.js", "cli.js")] });
