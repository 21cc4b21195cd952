import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { DoggedError } from "@dogged/errors";

export interface ExampleRun {
  readonly printed: string;
  /** The first `text` block after the example. */
  readonly promised: string;
}

/**
 * Runs the first `js` block of a package's README with Node, in an empty directory, against the built package.
 * A test then compares what it printed with what the README promises.
 */
export async function runReadmeExample(packageRoot: URL): Promise<ExampleRun> {
  const root = fileURLToPath(packageRoot);
  const [, code, promised] =
    /```js\n(.*?)```.*?```text\n(.*?)```/s.exec(readFileSync(join(root, "README.md"), "utf8")) ?? [];
  if (code === undefined || promised === undefined) {
    throw new DoggedError("no-example", `The README in ${root} has no example.`, {
      hint: "Add a js block, followed by a text block with its output.",
    });
  }
  // Inside the package, so that the example can import it by name.
  await mkdir(join(root, ".cache"), { recursive: true });
  const script = join(root, ".cache", "readme-example.mjs");
  await writeFile(script, code);
  const cwd = await mkdtemp(join(tmpdir(), "dogged-example-"));
  try {
    const env = { ...process.env, DOGGED_HOME: `${cwd}-home` };
    return { printed: (await promisify(execFile)(process.execPath, [script], { cwd, env })).stdout, promised };
  } finally {
    for (const path of [cwd, `${cwd}-home`]) await rm(path, { recursive: true, force: true });
  }
}
