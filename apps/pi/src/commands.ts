import { errorData } from "@dogged/sdk";
import type { Chat } from "./chat.js";
import { parseGoal, usageError, wordsOf } from "./command-line.js";
import type { Pi, PiContext } from "./pi.js";

interface Verb {
  readonly usage: string;
  /** The arguments of the tool of the same name. */
  parse(rest: string, usage: string, chat: Chat): unknown;
}

/** Each word is the argument of that name. */
function positional(...names: string[]): Verb {
  return {
    usage: names.map((name) => `[${name.toUpperCase()}]`).join(" "),
    parse(rest, usage): unknown {
      const words = wordsOf(rest, usage);
      if (words.length > names.length) throw usageError("That is too many arguments.", usage);
      return Object.fromEntries(words.map((word, at) => [names[at], word]));
    },
  };
}

const firstWord = (line: string): [string, string] => {
  const [, first = "", rest = ""] = /^\s*(\S*)\s*(.*)$/s.exec(line) ?? [];
  return [first, rest];
};

const list: Verb = {
  usage: "[all]",
  parse(rest, usage): unknown {
    if (!/^((--)?all)?\s*$/.test(rest)) throw usageError("That is not something to list.", usage);
    return { all: rest !== "" };
  },
};

const send: Verb = {
  usage: "[ID] TEXT",
  async parse(rest, _usage, chat): Promise<unknown> {
    const [id, text] = firstWord(rest);
    const runs = await (await chat.open()).list({});
    return runs.some((run) => run.id === id) ? { id, text } : { text: rest };
  },
};

const run: Verb = {
  usage: "FILE|NAME [KEY=VALUE]...",
  parse(rest, usage): unknown {
    const [workflow, ...pairs] = wordsOf(rest, usage);
    if (!workflow || pairs.some((pair) => !pair.includes("=")))
      throw usageError("That is not a workflow and its arguments.", usage);
    return { workflow, args: Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2))) };
  },
};

const VERBS = new Map<string, Verb>([
  ["list", list],
  ["run", run],
  ["send", send],
  ["logs", positional("id", "step")],
  ["approve", positional("id", "node")],
  ["reject", positional("id", "node")],
  ...["status", "pause", "resume", "nudge", "cancel", "clear", "rerun"].map(
    (name) => [name, positional("id")] as const,
  ),
]);

async function runVerb(line: string, chat: Chat): Promise<void> {
  const [name, rest] = firstWord(line.trim() || "list");
  const verb = VERBS.get(name);
  if (!verb) throw usageError(`There is no /dogged ${name}.`, `/dogged ${[...VERBS.keys()].join("|")}`);
  const result = await chat.call(`dogged_${name}`, await verb.parse(rest, `/dogged ${name} ${verb.usage}`, chat));
  chat.say(result, result.isError === true || name === "logs" || name === "list");
}

export function registerCommands(pi: Pi, chatOf: (context: PiContext) => Chat): void {
  const handling =
    (work: (line: string, chat: Chat) => Promise<void>) =>
    (line: string, context: PiContext): Promise<void> => {
      const chat = chatOf(context);
      return work(line, chat).catch((error: unknown) => {
        const { message, hint } = errorData(error);
        chat.say({ text: `${message}\n${hint}`, isError: true });
      });
    };
  pi.registerCommand("goal", {
    description: 'Work in the background until the checks pass: /goal OBJECTIVE --check "npm test"',
    handler: handling(async (line, chat) =>
      line.trim() === "" ? runVerb("list", chat) : chat.say(await chat.call("dogged_goal", parseGoal(line))),
    ),
  });
  pi.registerCommand("dogged", {
    description: `See and steer runs: ${[...VERBS.keys()].join(", ")}`,
    getArgumentCompletions: (prefix) =>
      [...VERBS]
        .filter(([name]) => name.startsWith(prefix))
        .map(([value, { usage }]) => ({ value, label: `${value} ${usage}` })),
    handler: handling(runVerb),
  });
}
