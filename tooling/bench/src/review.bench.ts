// The Review tab of a large change, in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import { type Benchmark, compare, type Measurement } from "./benchmark.js";
import { DOGGED, scratchRepository } from "./processes.js";

const FILES = 500;
const MOST_MS = 1000;
const ROUNDS = 9;

const source = (file: number): string =>
  Array.from({ length: 200 }, (_, line) => `export const value${line} = compute(${file}, "line ${line}");\n`).join("");

/** Edits every tenth line of each source file, and adds the binary one. */
const WORK = `
const fs = require("node:fs");
for (const name of fs.readdirSync("src"))
  fs.writeFileSync("src/" + name, fs.readFileSync("src/" + name, "utf8").replace(/0 = compute/g, "0 = measure"));
fs.writeFileSync("model.bin", Buffer.concat([Buffer.alloc(1), require("node:crypto").randomBytes(30_000_000)]));`;

/** Resolves after the first frame that has the whole list. */
const LIST_IS_DRAWN = `(async () => {
  const frame = () => new Promise(requestAnimationFrame);
  while (document.querySelectorAll(".file-list button").length < ${FILES}) {
    const problem = document.querySelector("[role=alert]");
    if (problem) throw new Error(problem.textContent);
    await frame();
  }
  await frame();
})()`;

function withinASecond(work: string, { oursMs, baselineMs }: { oursMs: number; baselineMs: number }): Measurement {
  return {
    work,
    ours: `${oursMs.toFixed(0)} ms`,
    baseline: `${baselineMs.toFixed(0)} ms (git diff --stat)`,
    result: `${(oursMs / baselineMs).toFixed(2)}×`,
    target: `≤ ${MOST_MS} ms`,
    met: oursMs <= MOST_MS,
  };
}

const review: Benchmark = async (directory) => {
  const sources = Array.from({ length: FILES - 1 }, (_, file) => [`src/file-${file}.js`, source(file)]);
  const flow = JSON.stringify({ nodes: { work: { run: "node work.cjs" } } });
  const { root, env, node } = scratchRepository(directory, {
    ...Object.fromEntries(sources),
    "work.cjs": WORK,
    "flow.json": flow,
  });
  await node([DOGGED, "run", "flow.json", "--id", "large"]);
  const git = async (...args: string[]): Promise<unknown> => execFileSync("git", args, { cwd: root, env });
  await git("add", ".");
  const executablePath =
    process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium || command -v chromium-browser || command -v google-chrome"], {
      encoding: "utf8",
    }).trim();
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const ui = spawn(process.execPath, [DOGGED, "ui", "--json"], {
    cwd: root,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const { url } = JSON.parse(String(await once(ui.stdout, "data")));
    const page = await browser.newPage();
    const open = async (): Promise<void> => {
      await page.goto(`${url}#run=large`);
      await page.evaluate(LIST_IS_DRAWN);
    };
    // The page is left first, so that nothing of it is kept, and it does not slow the baseline.
    const leave = (): Promise<unknown> => page.goto("about:blank");
    const stat = (): Promise<unknown> => git("diff", "--cached", "--stat");
    const work = `The file list of ${FILES} changed files, one a 30 MB binary, from opening the page`;
    return [
      withinASecond(`${work}, the first time`, await compare(1, open, stat, leave)),
      withinASecond("The same, later", await compare(ROUNDS, open, stat, leave)),
    ];
  } finally {
    ui.kill("SIGINT");
    await browser.close();
  }
};

export default review;
