import shared from "../config/vitest.base.mjs";

// Each test starts a real agent, which needs a core of its own and can take most of a minute on a loaded machine.
export default {
  test: { ...shared.test, globalSetup: "./test/global-setup.ts", maxWorkers: 2, testTimeout: 600_000 },
};
