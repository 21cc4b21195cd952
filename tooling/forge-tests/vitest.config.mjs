import shared from "../config/vitest.base.mjs";

// `real` needs what is installed on demand: Gitea, and GitHub's OpenAPI description. `npm test` runs `test`.
export default { test: { ...shared.test, include: ["real/*.test.ts"], hookTimeout: 600_000, maxConcurrency: 3 } };
