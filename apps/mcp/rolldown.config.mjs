import { bundle } from "../../tooling/config/bundle.mjs";

export default bundle({ "dogged-mcp": "src/dogged-mcp.ts" });
