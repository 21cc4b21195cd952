import { bundle } from "../../tooling/config/bundle.mjs";

export default bundle({ extension: "src/extension.ts" });
