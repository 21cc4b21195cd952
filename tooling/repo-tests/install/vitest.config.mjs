// These install from a registry, and two of them build the whole repository.
export default { test: { include: ["install/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 } };
