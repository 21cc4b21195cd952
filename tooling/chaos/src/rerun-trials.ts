import { spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { openDogged } from "@dogged/sdk";
import { writeFiles } from "@dogged/testkit";
import type { Tally } from "./scenario.js";

const BINARY = fileURLToPath(new URL("../node_modules/@dogged/cli/dist/dogged.js", import.meta.url));
const KILLER = new URL("../dist/kill-at-write-main.js", import.meta.url).href;

const counted = (command: string): string => `echo $DOGGED_STEP >> ../starts; ${command}`;

/** `write` appends, so the files come out right only if it is rolled back first and then runs exactly once. */
const FLOW = {
  nodes: {
    plan: { run: counted("echo plan"), writes: [] },
    write: {
      needs: ["plan"],
      run: counted("cat in.txt >> out/a; cat in.txt >> out/b; [ -e out/mine ] || echo node > out/mine"),
      reads: ["in.txt"],
      writes: ["out"],
    },
    verify: { needs: ["write"], run: counted("grep -q good out/a"), reads: ["out"] },
  },
};
const RERUN = ["rerun", "parent", "--rollback", "--json"];
const RIGHT_END = { starts: "write\nverify\n", files: ["good\n", "good\n", "by hand\n"] };

interface Ending {
  readonly code: number | null;
  readonly result: { id?: string; replay?: true; error?: { code: string; message: string } };
}

/** A project whose run `parent` has failed and was fixed by hand, which can be set back to that moment. */
class Stage {
  private readonly directory: string;
  private readonly saved: string;
  private readonly env: Record<string, string | undefined>;

  constructor(base: string) {
    this.directory = join(base, "live");
    this.saved = join(base, "saved");
    this.env = { PATH: process.env.PATH, HOME: this.directory, DOGGED_HOME: join(this.directory, "state") };
  }

  async prepare(): Promise<this> {
    mkdirSync(this.directory, { recursive: true });
    writeFiles(this.directory, { "flow.json": JSON.stringify(FLOW), "work/in.txt": "bad\n", "work/out/a": "" });
    const { code } = await this.dogged(["run", "../flow.json", "--id", "parent", "--json"]);
    if (code !== 1) throw new Error(`The parent ended with ${code}, and was meant to fail.`);
    writeFiles(this.directory, { starts: "", "work/in.txt": "good\n", "work/out/mine": "by hand\n" });
    // A keeper that is just exiting may still have its pipes there.
    cpSync(this.directory, this.saved, { recursive: true, filter: (path) => !path.endsWith("/processes") });
    return this;
  }

  reset(): void {
    rmSync(this.directory, { recursive: true, maxRetries: 5 });
    cpSync(this.saved, this.directory, { recursive: true });
  }

  dogged(args: readonly string[], killAt?: number): Promise<Ending> {
    const child = spawn(process.execPath, [...(killAt ? ["--import", KILLER] : []), BINARY, ...args], {
      cwd: join(this.directory, "work"),
      env: { ...this.env, KILL_AT_WRITE: killAt?.toString() },
      stdio: ["ignore", "pipe", "ignore"],
    });
    let stdout = "";
    child.stdout.on("data", (text) => {
      stdout += text;
    });
    return new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (code) => resolve({ code, result: JSON.parse(stdout || "{}") }));
    });
  }

  read(path: string): string {
    return existsSync(join(this.directory, path)) ? readFileSync(join(this.directory, path), "utf8") : "";
  }

  async children(): Promise<{ id: string; status: string }[]> {
    const dogged = await openDogged({ cwd: join(this.directory, "work"), env: this.env });
    return (await dogged.list({})).filter(({ id }) => id !== "parent");
  }

  endedRight(): boolean {
    const files = ["a", "b", "mine"].map((name) => this.read(`work/out/${name}`));
    return isDeepStrictEqual({ starts: this.read("starts"), files }, RIGHT_END);
  }
}

/** Races 16 processes for one parent, once for each of `rounds`: `true` gives them all the same request id. */
export async function raceReruns(directory: string, rounds: readonly boolean[]): Promise<Tally[]> {
  const stage = await new Stage(directory).prepare();
  let [extra, misled] = [0, 0];
  for (const sameRequest of rounds) {
    const args = sameRequest ? [...RERUN, "--request-id", "k"] : RERUN;
    const endings = await Promise.all(Array.from({ length: 16 }, () => stage.dogged(args)));
    const [child, ...others] = await stage.children();
    const isTold = ({ code, result: { id, replay, error } }: Ending): boolean =>
      sameRequest
        ? code === 0 && replay === true && id === child?.id
        : code === 4 && error?.code === "recovery-lease-held" && error.message.includes(`${child?.id}`);
    if (child?.status !== "succeeded" || others.length > 0 || !stage.endedRight()) extra++;
    if (endings.filter(isTold).length !== 15) misled++;
    stage.reset();
  }
  const trials = { trial: "races of 16 reruns of one parent", trials: rounds.length };
  return [
    { fault: "other than one child that did the work once", ...trials, violations: extra },
    { fault: "rivals that were not told of that child", ...trials, violations: misled },
  ];
}

/** Kills a rerun before each of these writes to the disk, and asks again. It stops at one that comes after staging. */
export async function killReruns(directory: string, points: Iterable<number>): Promise<Tally[]> {
  const stage = await new Stage(directory).prepare();
  let [trials, violations, isStaged] = [0, 0, false];
  for (const point of points) {
    if (isStaged) break;
    const args = point % 2 === 0 ? [...RERUN, "--request-id", "k"] : RERUN;
    const killed = await stage.dogged(args, point);
    isStaged = killed.code !== null || stage.read("starts") !== "";
    const [first] = await stage.children();
    const { code, result } = await stage.dogged(args);
    const children = (await stage.children()).map(({ id }) => id);
    const isSameChild = isDeepStrictEqual(children, [first?.id ?? result.id]);
    if (killed.code === null) trials++;
    if (killed.code === null && (code !== 0 || !isSameChild || !stage.endedRight())) {
      console.error(
        `Killed before write ${point}: exit ${code}, children ${children}, ${JSON.stringify(result.error)}`,
      );
      violations++;
    }
    stage.reset();
  }
  const trial = "kills, before one write to the disk each, from a rerun's start to its first node";
  return [{ fault: "reruns that did not recover, as one child with the right files", trial, trials, violations }];
}
