// For `npm test`, which starts thousands of processes and uses no network.
import base from "./vitest.base.mjs";

// Node reads these certificates at every start, which takes longer than the rest of it.
delete process.env.NODE_EXTRA_CA_CERTS;

// A package's test files share one process, so that its modules load once. One that mocks a module, or has a hook in
// a shared helper, passes `--isolate`.
export default { test: { ...base.test, isolate: false, unstubEnvs: true, restoreMocks: true } };
