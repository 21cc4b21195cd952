// Only compiled, never run.
import type { Context } from "@dogged/script";
import { z } from "zod";

export default async function (ctx: Context): Promise<[number[], (string | null)[], boolean]> {
  const schema = z.object({ count: z.number() });
  const results = await ctx.fanOut(["a"], 2, (prompt) => ctx.agent({ prompt, schema }));
  const retried = await ctx.retry({ prompt: "p", schema }, { feedback: (last) => last?.error ?? "It threw." });
  const texts = await ctx.pipeline(
    ["a"],
    (name) => ctx.run(name),
    ({ exitCode }, name) => `${name} ${exitCode}`,
  );
  const { approved } = await ctx.retry(() => ctx.review("p"));
  for (const step of ctx.renderTemplate("fix", { task: "t" })) await ctx.agent(step);
  // @ts-expect-error A failed call has no structured answer.
  retried.structured.count;
  // @ts-expect-error The schema has no such field.
  if (retried.ok) retried.structured.size;
  // @ts-expect-error There is no such option.
  await ctx.agent({ prompt: "p", modle: "m" });
  return [results.flatMap((result) => (result.ok ? result.structured.count : [])), texts, approved];
}
