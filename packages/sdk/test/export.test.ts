import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { projectPaths } from "@dogged/core";
import type { OnFinished } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { DONE, open } from "./upkeep-project.js";

describe.concurrent("export and import", () => {
  test("carry a background runner's warnings in the logs, and need a folder that exists", async ({
    onTestFinished,
  }) => {
    const { dogged, finish, paths } = await open(onTestFinished);
    const { createdAt } = await finish("g");
    writeFileSync(paths("g").runnerLog, `${createdAt} Early,\nin two lines.\n2999-01-01T00:00:00.000Z Late.\n`);
    await expect(dogged.export({ id: "g", output: "no/g.gz" })).rejects.toMatchObject({ code: "invalid-input" });
    const { file } = await dogged.export({ id: "g" });
    await dogged.clear({ id: "g" });
    await dogged.import({ file });
    const texts: string[] = [];
    for await (const { text } of dogged.logs({ id: "g" })) texts.push(text);
    expect(texts.filter((text) => /^(warning|succeeded):/.test(text))).toEqual([
      "warning: Early,\nin two lines.",
      expect.stringMatching(/^succeeded/),
      "warning: Late.",
    ]);
  });

  const SECRET = "correct-horse-battery-staple";

  async function exported(onFinished: OnFinished) {
    const from = await open(onFinished, {}, { API_TOKEN: SECRET });
    const notes = 'echo "$API_TOKEN" > "$DOGGED_ARTIFACTS/notes.md"; printf "\\0" > "$DOGGED_ARTIFACTS/raw.bin"';
    await from.goal("g", `${notes}; echo "using $API_TOKEN" | tee g.txt; ${DONE}`, { objective: "long ".repeat(5000) });
    symlinkSync(join(from.cwd, "g.txt"), join(from.paths("g").artifacts, "link"));
    const { file, leftOut } = await from.dogged.export({ id: "g" });
    return { file, leftOut, text: gunzipSync(readFileSync(file)).toString(), to: await open(onFinished) };
  }

  test("moves a run without its secrets, to be read and never run", async ({ onTestFinished }) => {
    const { file, leftOut, text, to } = await exported(onTestFinished);
    expect(text).not.toContain(SECRET);
    expect(leftOut).toEqual(["g/artifacts/link", "g/artifacts/raw.bin"]);
    const view = await to.dogged.import({ file });
    expect(view).toMatchObject({ id: "g", status: "succeeded", turns: 1, imported: true, workspace: to.cwd });
    expect(readFileSync(String(view.receipt), "utf8")).toContain("test -e g.txt");
    expect(readdirSync(view.artifacts).sort()).toEqual(["changes.patch", "notes.md"]);
    const said: string[] = [];
    for await (const entry of to.dogged.logs({ id: "g" })) said.push(entry.text);
    expect(said.join("")).toContain("using ");
    for (const act of [to.dogged.verify, to.dogged.cancel, to.dogged.diff]) {
      await expect(act({ id: "g" })).rejects.toMatchObject({ code: "imported-run" });
    }
    await expect(to.dogged.import({ file })).rejects.toMatchObject({ code: "run-exists" });
    await to.dogged.clear({ id: "g" });
    expect([await to.dogged.list({}), to.warnings]).toEqual([[], []]);
  });

  test("refuses a bad archive, and leaves nothing of it", async ({ onTestFinished }) => {
    const { text, to } = await exported(onTestFinished);
    const gigabyte = Buffer.concat(Array(1024).fill(gzipSync(`${" ".repeat(2 ** 20 - 1)}\n`)));
    const cases: [string | Buffer, string][] = [
      [text.replace('"artifacts/notes.md"', '"artifacts/../../../escaped"'), "invalid-archive"],
      [text.replace('"artifacts/notes.md"', JSON.stringify(join(to.cwd, "escaped"))), "invalid-archive"],
      [text.replace('"artifacts/notes.md"', '"inbox/a.request"'), "invalid-archive"],
      [text.replaceAll('{"run":"g"', '{"run":"g+/../../x"'), "invalid-archive"],
      [text.replace('"id":"g"', '"id":"../g"'), "invalid-id"],
      [text.replace('{"end":true}\n', ""), "invalid-archive"],
      [text.replace('"format":1', '"format":2'), "newer-format"],
      [Buffer.from("not gzip"), "invalid-archive"],
      [gigabyte, "archive-too-large"],
    ];
    for (const [content, code] of cases) {
      writeFileSync(join(to.home, "bad.gz"), typeof content === "string" ? gzipSync(content) : content);
      await expect(to.dogged.import({ file: join(to.home, "bad.gz") })).rejects.toMatchObject({ code });
    }
    expect([readdirSync(projectPaths(to.dogged.runtime.host.project).runs), readdirSync(to.cwd)]).toEqual([[], []]);
  });

  test("an imported workflow cannot be rerun, nor make its report read this machine's files", async ({
    onTestFinished,
  }) => {
    const from = await open(onTestFinished, {
      "w.yaml": "nodes:\n  a: { prompt: hello }\n  b: { needs: a, run: 'false' }\n",
    });
    await from.dogged.run({ file: "w.yaml", id: "w", agentCmd: "echo answered" });
    const text = gunzipSync(readFileSync((await from.dogged.export({ id: "w" })).file)).toString();
    const to = await open(onTestFinished, { "private.txt": "for nobody" });
    writeFileSync(
      join(to.home, "w.gz"),
      gzipSync(text.replaceAll(/"prompt":"\$DOGGED_RUNS[^"]*"/g, `"prompt":"${to.cwd}/private.txt"`)),
    );
    await to.dogged.import({ file: join(to.home, "w.gz") });
    const report = JSON.stringify(await to.dogged.report({ id: "w" }));
    expect(report).toMatch(/private.txt is not a file of this project's runs.*answered/);
    expect(report).not.toContain("for nobody");
    await expect(to.dogged.resume({ id: "w" })).rejects.toMatchObject({ code: "imported-run" });
    await expect(to.dogged.rerun({ parent: "w" })).rejects.toMatchObject({ code: "imported-run" });
  });
});
