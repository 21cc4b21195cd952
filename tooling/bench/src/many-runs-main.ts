// Fills the current project with finished runs: `long`, of so many events, and short ones up to so many in all.
import { writeFileSync } from "node:fs";
import { openDogged } from "@dogged/sdk";

const [runs = 0, events = 0] = process.argv.slice(2).map(Number);
const script = (steps: number): string =>
  `export default async (ctx) => { for (let n = 0; n < ${steps}; n++) await ctx.step("n", () => n); return "done"; };\n`;
writeFileSync("long.mjs", script(events / 2));
writeFileSync("short.mjs", script(1));

const dogged = await openDogged();
await dogged.run({ file: "long.mjs", id: "long" });
for (let run = 1; run < runs; run++) await dogged.run({ file: "short.mjs" });

let stored = 0;
for await (const _event of dogged.runtime.events("long")) stored++;
const finished = (await dogged.list({})).filter(({ status }) => status === "succeeded").length;
if (stored < events || finished !== runs) throw new Error(`There are only ${finished} runs and ${stored} events.`);
