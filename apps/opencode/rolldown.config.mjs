import { bundle } from "../../tooling/config/bundle.mjs";

export default bundle({ server: "src/server.ts", tui: "src/tui.ts" });
