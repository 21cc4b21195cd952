import { bundle } from "../../tooling/config/bundle.mjs";

export default bundle({ dogged: "src/dogged.ts" });
