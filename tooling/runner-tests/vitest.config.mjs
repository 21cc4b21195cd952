import shared from "../config/vitest.base.mjs";

// The first Go test on a machine compiles the standard library.
export default {
  test: { ...shared.test, globalSetup: "./test/global-setup.ts", testTimeout: 300_000, maxConcurrency: 2 },
};
