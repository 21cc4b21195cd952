// Tests wait on conditions, never on time, so these limits only catch a hang on a slow machine.
export default {
  test: {
    include: ["browser/*.test.ts"],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 120_000 } },
  },
};
