import type { RunView } from "@dogged/sdk";
import type { Command } from "commander";
import { examples, handle } from "../action.js";
import { inert } from "../output.js";

const REQUEST_ID: readonly [string, string] = [
  "--request-id <key>",
  "repeating the command with this key changes nothing",
];

function whenRead({ id, status }: RunView): string {
  if (status === "running" || status === "waiting") return `Sent. ${id} is ${status}, and gets it with its next turn.`;
  return `Sent. ${id} is ${status}; \`dogged status ${id}\` says what comes next.`;
}

export function registerSteer(program: Command): void {
  program.commandsGroup("Steer a run:");
  const plain = [
    [
      "pause",
      "end the running steps and free the workspace",
      (id: string) => `${id} is paused. Carry on with \`dogged resume ${id}\`.`,
    ],
    ["cancel", "end a run for good, leaving the files as they are", (id: string) => `${id} is cancelled.`],
    ["nudge", "end a goal's stuck turn and prompt again", (id: string) => `${id} was nudged.`],
  ] as const;
  for (const [name, description, done] of plain) {
    const command = program
      .command(name)
      .description(description)
      .argument("<id>")
      .option(...REQUEST_ID);
    handle<{ requestId?: string }>(examples(command, `dogged ${name} last`), async (invocation, [id = ""], flags) =>
      invocation.show(await invocation.dogged[name]({ id, ...flags }), (view) =>
        // A run may end by itself just as it is paused.
        inert(name === "pause" && view.status !== "paused" ? `${view.id} is ${view.status}.` : done(view.id)),
      ),
    );
  }

  const send = program
    .command("send")
    .description("leave a message for the next turn, or answer a blocked goal")
    .argument("<id>")
    .argument("<text>")
    .option(...REQUEST_ID);
  examples(send, 'dogged send last "Use the staging database"');
  handle<{ requestId?: string }>(send, async (invocation, [id = "", text = ""], flags) =>
    invocation.show(await invocation.dogged.send({ id, text, ...flags }), (view) => inert(whenRead(view))),
  );

  const clear = program.command("clear").description("end a run and remove its record").argument("<id>");
  handle(examples(clear, "dogged clear fix-1"), async (invocation, [id = ""]) =>
    invocation.show(await invocation.dogged.clear({ id }), (cleared) => inert(`${cleared.id} is removed.`)),
  );
}
