// Tests wait on conditions, never on time, so these limits only catch a hang on a slow machine.
export default {
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // Node loads the other packages as they were built, which is faster than through Vite.
    server: { deps: { external: [/\/(apps|packages|tooling)\/[^/]+\/dist\//] } },
  },
};
