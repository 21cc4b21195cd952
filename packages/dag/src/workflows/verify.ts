/** The `check` argument of the workflows that change code. */
export const CHECK_ARGUMENT = `  check:
    description: The command that must pass. By default the config's checks, or else the project's own tests.`;

/** A node that runs it. A project whose tests cannot be found fails, and is never taken for passing. */
export const VERIFY_NODE = `  verify:
    needs: [implement]
    env: { CHECK: "{{ args.check }}" }
    run: |
      if [ -n "$CHECK" ]; then sh -c "$CHECK"
      elif [ -f package.json ]; then npm test
      elif [ -f Cargo.toml ]; then cargo test
      elif [ -f go.mod ]; then go test ./...
      elif [ -f pyproject.toml ] || [ -f pytest.ini ]; then python3 -m pytest
      elif [ -f Makefile ]; then make test
      else echo "No tests were found. Name a command with --arg check=COMMAND." >&2; exit 1
      fi`;
