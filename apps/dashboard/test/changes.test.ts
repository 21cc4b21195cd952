import { execFileSync } from "node:child_process";
import { writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { rowsOf } from "../src/page/change/rows.js";
import { SECRET, served } from "./served.js";

const numbered = (count: number) => Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join("");
const KEY = `-----BEGIN RSA PRIVATE KEY-----\n${"A1b2".repeat(16)}\n-----END RSA PRIVATE KEY-----\n`;

const WORK = String.raw`
sed -i.bak -e '2d' -e 's/^line 30$/thirty/' long.txt && rm long.txt.bak
mv old.txt moved.txt
printf 'seen\rhidden \033[8mtoo\n' > cr.txt
printf 'caf\351\n' > latin.txt
printf 'a\0b' > image.bin
printf 'a\r\nB\r\n' > crlf.txt
printf 'x' > "$(printf 'a\342\200\256txt.sh')"
printf 'key=%s\nafter the key\n' "$SOME_API_KEY" >> secret.txt
chmod +x tool.sh`;

test("a change is listed with its totals, and each awkward file is shown with nothing hidden", async () => {
  const it = await served(onTestFinished, { a: { run: WORK } });
  const before = { "long.txt": numbered(40), "old.txt": "it stays\n", "crlf.txt": "a\r\nb\r\n", "tool.sh": "true\n" };
  writeFiles(it.cwd, { ...before, "secret.txt": KEY });
  execFileSync("chmod", ["644", "tool.sh"], { cwd: it.cwd });
  await it.dogged.run({ file: "flow.json", id: "r" });
  const { files, added, removed, trees } = (await it.call("changedFiles", { id: "r" })).value;
  expect(files.map(({ path, movedFrom, lines }) => [movedFrom, path, lines?.added, lines?.removed].join(" "))).toEqual([
    ...[" a<U+202E>txt.sh 1 0", " cr.txt 1 0", " crlf.txt 1 1", " image.bin  ", " latin.txt 1 0", " long.txt 1 2"],
    ...["old.txt moved.txt 0 0", " secret.txt 2 0", " tool.sh 0 0"],
  ]);
  expect([added, removed]).toEqual([7, 3]);
  const undoing = (await it.call("changedFiles", { id: "r", trees: { before: trees.after, after: trees.before } }))
    .value;
  expect([undoing.added, undoing.removed]).toEqual([3, 7]);

  const shown = async (name: string) => {
    const { before, after } = files.find(({ path }) => path === name);
    return (await it.call("changedLines", { id: "r", before: before?.content, after: after?.content })).value;
  };
  expect((await shown("cr.txt")).after).toEqual(["seen<CR>hidden <ESC>[8mtoo"]);
  expect(await shown("latin.txt")).toMatchObject({ after: ["café"], notes: [expect.stringContaining("Latin-1")] });
  expect(await shown("crlf.txt")).toMatchObject({ after: ["a", "B"], notes: ["Its lines end with CRLF."] });
  expect(await shown("image.bin")).toMatchObject({ after: [], notes: ["It is binary: 3 bytes."] });
  const secret = await shown("secret.txt");
  expect(JSON.stringify(secret)).not.toMatch(new RegExp(`${SECRET}|A1b2`));
  expect(secret.after[4]).toBe("after the key");

  const long = await shown("long.txt");
  const outline = (rows) => rows.map((row) => (row.type === "gap" ? `(${row.count})` : (row.after ?? -row.before)));
  expect(outline(rowsOf(long, () => false, []))).toEqual([
    1,
    -2,
    2,
    3,
    4,
    "(21)",
    26,
    27,
    28,
    -30,
    29,
    30,
    31,
    32,
    "(7)",
  ]);
  expect(outline(rowsOf(long, (row) => row.after === 15, [33])).slice(5)).toEqual([
    ...["(7)", 12, 13, 14, 15, 16, 17, 18, "(7)", 26, 27, 28, -30, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39],
  ]);
  expect((await it.call("changedLines", { id: "r", after: "--output=x" })).code).toBe("invalid-input");
});
