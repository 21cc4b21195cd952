import shared from "../config/vitest.base.mjs";

export default {
  test: { ...shared.test, globalSetup: "./test/global-setup.ts", maxConcurrency: 2 },
};
