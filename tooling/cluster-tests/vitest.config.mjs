import shared from "../config/vitest.base.mjs";

// The files share one server. Most of their time is spent waiting, so two run at once even on two cores.
export default { test: { ...shared.test, globalSetup: "./test/global-setup.ts", maxWorkers: 2 } };
