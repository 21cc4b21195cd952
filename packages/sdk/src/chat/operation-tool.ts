import { clip, type RunView } from "@dogged/core";
import { z } from "zod";
import { kebab } from "../names.js";
import { jsonSchemaOf, optionsOf, shellPathsOf } from "../offer/fields.js";
import { chosenCall, isRunView, resultText } from "../offer/results.js";
import type { Operation } from "../operation.js";
import { chooseRun, type DefaultRun, ownRunSchema } from "./chat-runs.js";
import { attending, reportRun } from "./notices.js";
import { requestKeySchema, scopedKey, startOnce } from "./start-once.js";
import { type ChatContext, type ChatResult, type ChatTool, defineChatTool, type GoalInput } from "./tool.js";

type Input = Record<string, unknown>;

const LONGEST_TEXT = 20_000;
const IN_THE_BACKGROUND = "It returns the run's id at once, and the run outlives this chat.";

/** The tool's name for each of the operation's fields that a chat may give. */
function namesOf(operation: Operation): [field: string, name: string][] {
  const { input, definition } = operation;
  const isForTool = (field: string): boolean =>
    field !== "requestId" && !(field === "detach" && !definition.run) && optionsOf(operation, field).flag !== false;
  const fields = Object.keys(input.shape).filter(isForTool);
  return fields
    .map((field) => [field, optionsOf(operation, field).toolName ?? field])
    .filter((pair): pair is [string, string] => pair[1] !== false);
}

function textResult(operation: Operation, result: unknown, input: Input, id: string | undefined): ChatResult {
  const data = typeof result === "object" && !Array.isArray(result) ? result : { value: result };
  const text = clip(resultText(operation, { result, input, reader: "chat" }, String), LONGEST_TEXT);
  return { text: text || "Done.", data: { ...(id && { id }), ...data } };
}

/** An operation as a tool. What drives a run is left to the background, and a run that is not named is the chat's. */
export function operationTool(operation: Operation): ChatTool {
  const { runField, preview, readOnly = false, toolNote, run, drive } = operation.definition;
  const { shape } = operation.input;
  const makesRun = !run && "labels" in shape;
  const names = namesOf(operation);
  const unnamed: DefaultRun = makesRun ? "newest" : readOnly || drive ? "unfinished-or-newest" : "unfinished";
  const input = z.strictObject({
    ...Object.fromEntries(
      names.map(([field, name]) => [name, field === runField ? ownRunSchema[unnamed] : shape[field]]),
    ),
    ...(preview && { [preview.flag]: z.boolean().optional().describe(preview.description) }),
    ...((makesRun || "requestId" in shape) && { requestKey: requestKeySchema }),
  });

  async function call(args: Input, context: ChatContext): Promise<ChatResult> {
    const { dogged, signal, onWarning, onProgress } = context;
    const asChat = { ...dogged, caller: "chat", onWarning } as const;
    const requestKey = args.requestKey as string | undefined;
    const given = Object.fromEntries(names.flatMap(([field, name]) => (name in args ? [[field, args[name]]] : [])));
    const asked = preview ? { ...given, [preview.flag]: args[preview.flag] } : given;
    const [chosen, fields] = chosenCall(dogged.operations, operation, asked);
    const target = async (): Promise<Input> =>
      runField ? { [runField]: await chooseRun(fields[runField] as string | undefined, context, unnamed) } : {};
    if (makesRun && chosen === operation) {
      return startOnce(kebab(operation.name), args, fields.id as string | undefined, context, async (launch) => {
        const request = { ...fields, ...(await target()), ...launch };
        const prepared = operation.name === "goal" ? await context.prepareGoal?.(request as GoalInput) : undefined;
        const labels = { ...prepared?.labels, ...launch.labels };
        return operation.call({ ...(prepared ?? request), ...launch, labels }, asChat) as Promise<RunView>;
      });
    }
    const request = {
      ...{ ...fields, ...(await target()), ...(chosen.definition.drive && { detach: true }) },
      ...(requestKey && "requestId" in chosen.input.shape && { requestId: scopedKey(requestKey, context) }),
    };
    const id = runField && String(request[runField as keyof typeof request]);
    // While this call is about to report on the run, no notice repeats what the chat did itself.
    return attending(id ?? "", context, async () => {
      const result = await chosen.call(request, { ...asChat, onProgress, ...(!id && { signal }) });
      return isRunView(result) ? reportRun(id ?? result.id, context) : textResult(chosen, result, request, id);
    });
  }

  const toolNames = new Map(names);
  const shell = shellPathsOf(operation).map((path) => path.replace(/^[^.]+/, (field) => toolNames.get(field) ?? field));
  return defineChatTool({
    name: `dogged_${kebab(operation.name).replaceAll("-", "_")}`,
    description: [operation.description, toolNote, makesRun && IN_THE_BACKGROUND].filter(Boolean).join(" "),
    ...{ input, readOnly, shellFields: shell },
    run: (_parsed, context, args) => call(args, context),
  });
}

/** A tool's input as JSON Schema, for hosts that do not take zod. */
export function inputJsonSchema(tool: Pick<ChatTool, "input">): { type: "object"; [keyword: string]: unknown } {
  return jsonSchemaOf(tool.input);
}
