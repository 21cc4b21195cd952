import type { NodeKind, NodeResult, Pass, PreparedNode } from "@dogged/core";
import { z } from "zod";
import { isTrue } from "../expression/values.js";
import { bodyFields, count, text } from "../file/fields.js";

const fields = z.object({
  repeat: z.int({ error: "must be the most rounds, such as 3" }).pipe(count.max(1000)).describe("The most rounds."),
  until: text.optional().describe("An expression that must also hold for a round to be accepted."),
  ...bodyFields,
});
type Spec = Pick<z.infer<typeof fields>, "repeat" | "until">;

function objection(pass: Pass, until: string | undefined): string {
  return pass.result.status === "failed"
    ? pass.feedback()
    : [`This did not hold: ${until}`, pass.feedback()].join("\n\n").trim();
}

export const repeatKind: NodeKind<z.infer<typeof fields>, Spec> = {
  name: "repeat",
  fields,
  async prepare({ repeat, until }, context): Promise<PreparedNode<Spec>> {
    const calls = await context.body(["round", "previous"]);
    if (until) context.expression(["until"], until, true);
    return { spec: { repeat, until }, workspace: "none", passive: true, calls: repeat * calls };
  },
  async run({ repeat, until }, node): Promise<NodeResult> {
    const seen = new Set<string>();
    let last: Pass | undefined;
    // Earlier rounds give their recorded results at once, and each further try adds `repeat` rounds.
    for (let round = 1; ; round++) {
      const feedback = last && `# Round ${round - 1} was not accepted\n\n${objection(last, until)}`;
      const pass = await node.runBody(String(round), { round, previous: last?.nodes() ?? null }, feedback);
      const { result } = pass;
      if (result.status === "waiting" || (result.status === "failed" && result.permanent)) return result;
      const facts = { output: result.output, details: { rounds: round } };
      if (result.status === "succeeded" && (!until || isTrue(pass.evaluate(until)))) return { ...result, ...facts };
      const fingerprint = pass.fingerprint();
      const stuck = seen.has(fingerprint);
      if (stuck || round >= repeat * node.try || node.signal.aborted) {
        const why = stuck ? `Round ${round} improved nothing.` : `Not accepted after ${round} rounds.`;
        const cause = result.status === "failed" ? result : { message: `This did not hold: ${until}` };
        return {
          ...cause,
          ...facts,
          status: "failed",
          reason: stuck ? "no-progress" : "max-rounds",
          message: `${why} ${cause.message}`,
        };
      }
      seen.add(fingerprint);
      last = pass;
    }
  },
};
