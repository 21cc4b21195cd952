/** The `check` argument of the workflows that change code. */
export const CHECK_ARGUMENT = `  check:
    description: The command that must pass. By default the config's checks, or else the project's own tests.`;

/** A node that runs it. A project whose tests cannot be found fails, and is never taken for passing. */
export const VERIFY_NODE = `  # The implementer may add tests, and its changes to the existing ones are undone. allowEdit lifts that for some paths.
  verify:
    needs: [implement]
    verify: implement
    check: "{{ args.check }}"
    sendBack: 2`;
