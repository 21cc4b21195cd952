import { execSync } from "node:child_process";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runPaths } from "@dogged/core";
import { systemClock } from "@dogged/system";
import { describe, expect, test } from "vitest";
import { type Digest, type DigestRun, openDogged, renderDigest, renderedText } from "../src/index.js";
import { FIX, repository } from "./repository.js";

const flow = (node: object) => JSON.stringify({ args: { apiKey: { default: "" } }, nodes: { gate: node } });
const FILES = { "ask.json": flow({ approval: "Use {{ args.apiKey }}?" }), "fail.json": flow({ run: "false" }) };
const textOf = (digest: Digest, options = {}) => renderedText(renderDigest(digest, options));

describe.concurrent("the digest", () => {
  test("gives each project's questions and work, also when old, with commands for any folder", async (context) => {
    const shop = await repository(context.onTestFinished, FILES, { name: "the shop" });
    const blog = await repository(context.onTestFinished, {}, { base: shop.base, name: "blog" });
    await shop.dogged.run({ file: "ask.json", id: "ask", args: { apiKey: "hunter2hunter2" } });
    await shop.dogged.run({ file: "fail.json", id: "failed" });
    await blog.dogged.goal({ ...FIX, id: "fix", branch: "fix" });

    const digest = await blog.dogged.digest({});
    expect(digest.runs).toMatchObject([
      {
        ...{ project: shop.root, id: "ask", status: "awaiting-approval", section: "needs-you" },
        asks: [{ question: "Use [redacted]?", command: `dogged -C '${shop.root}' approve ask gate` }],
      },
      { id: "failed", section: "needs-you" },
      { project: blog.root, id: "fix", section: "to-review", size: { files: 1, added: 2 } },
    ]);
    expect(textOf(digest)).toMatch(/Needs you.*To review.*1 file \+2 -0; passed test -e fixed.*3 runs in 2 projects/s);

    const clock = { ...systemClock, now: () => Date.now() + 2 * 86_400_000 };
    const later = await openDogged({ cwd: shop.base, env: shop.env, clock });
    expect(await later.digest({})).toMatchObject({
      runs: [{ id: "ask" }, { id: "fix" }],
      olderFailures: 1,
      totals: { runs: 0 },
    });
    execSync(digest.runs[2].outstanding.command, { cwd: shop.base, env: shop.env });
    await shop.dogged.rerun({ parent: "failed", id: "again" });
    expect(await later.digest({})).toMatchObject({ runs: [{ id: "ask" }], olderFailures: 1 });
  });

  test("names a moved project and a damaged run, as `list --all` does, and shows the rest", async (context) => {
    const shop = await repository(context.onTestFinished, FILES, { name: "shop" });
    const blog = await repository(context.onTestFinished, FILES, { base: shop.base, name: "blog" });
    for (const id of ["whole", "torn"]) await shop.dogged.run({ file: "ask.json", id });
    await blog.dogged.run({ file: "ask.json", id: "lost" });
    renameSync(blog.root, `${blog.root}-2`);
    const { journal, checkpoint } = runPaths(shop.dogged.runtime.host.project, "torn");
    const segment = join(journal, readdirSync(journal).sort()[0]);
    writeFileSync(segment, readFileSync(segment, "utf8").replace("run.created", "run.crumbled"));
    writeFileSync(checkpoint, "");

    const { runs, problems } = await shop.dogged.digest({});
    expect(runs).toMatchObject([{ id: "whole" }]);
    expect(problems.map(({ project, id }) => [project, id]).sort()).toEqual([
      [blog.root, undefined],
      [shop.root, "torn"],
    ]);
    expect(await shop.dogged.list({ all: true })).toMatchObject([{ project: shop.root, id: "whole" }]);
    expect(shop.warnings.join("\n")).toContain(`${blog.root} has moved or was deleted`);
  });

  test("is sent to the targets that ask for it, and is refused where there is none", async ({ onTestFinished }) => {
    const notify = [{ command: "cat > sent.json", on: "digest" }, { command: "touch other" }];
    const { dogged, root, env, write } = await repository(onTestFinished);
    await expect(dogged.digest({ send: true })).rejects.toMatchObject({ code: "nothing-to-send-to" });
    write({ ".dogged/config.yaml": JSON.stringify({ notify }) });
    expect(await (await openDogged({ cwd: root, env })).digest({ send: true })).toMatchObject({ sentTo: 1 });
    expect(JSON.parse(readFileSync(join(root, "sent.json"), "utf8")).text).toMatch(/^Nothing needs you\./);
    expect(readdirSync(root)).not.toContain("other");
  });
});

describe("a digest of thousands of runs", () => {
  const at = "2030-01-01T00:00:00.000Z";
  const concerns = Array.from({ length: 9 }, () => ({ code: "c", message: "<img src=x>\n\x1b[2J" }));
  const many = (section: DigestRun["section"], more: object): DigestRun[] =>
    Array.from({ length: 1000 }, (_, index) => ({
      ...{ project: "/p", id: `${section}-${index}`, kind: "goal", title: "# *t*", status: "blocked", section },
      ...{ updatedAt: at, concerns, tokens: 1, timeMs: 1, ...more },
    }));
  const asks = Array.from({ length: 5 }, () => ({ question: "Why?\n".repeat(500), command: "dogged send `x`" }));
  const digest: Digest = {
    ...{ since: at, until: at, olderFailures: 2, totals: { runs: 4000, projects: 1, cost: 3, tokens: 9, timeMs: 9 } },
    runs: [
      ...many("needs-you", { asks }),
      ...many("to-review", { outstanding: { work: "apply", command: "dogged apply x" } }),
      ...many("at-work", {}),
      ...many("ended", {}),
    ],
    counts: { "needs-you": 1000, "to-review": 1000, "at-work": 1000, ended: 1000 },
    problems: Array.from({ length: 50 }, () => ({ project: "/q", message: "It is\ngone.", hint: "Find it." })),
  };

  test("fits one screen, and counts all that it leaves out", () => {
    const text = textOf(digest, { since: "12h" });
    expect(text.split("\n").length).toBeLessThanOrEqual(40);
    const left = [...text.matchAll(/and (\d+) more: dogged digest --since 12h --full/g)].map(([, count]) => +count);
    const shown = ["/needs-you-", "/to-review-", "/at-work-", "It is gone"].map((mark) => text.split(mark).length - 1);
    expect(shown.map((count, index) => count + left[index])).toEqual([1000, 1000, 1000, 50]);
    expect(Math.min(...shown)).toBeGreaterThan(0);
  });

  test("keeps outside text as text in Markdown", () => {
    const markdown = textOf(digest, { markdown: true });
    expect(markdown).toContain("\\# \\*t\\*");
    expect(markdown).toContain("`` dogged send `x` ``");
    expect(markdown).not.toContain("<img src=x>");
  });
});
