import { DoggedError, messageOf } from "@dogged/errors";
import {
  type Dogged,
  type FieldSpec,
  fieldsOf,
  inputFrom,
  isRunView,
  mayCall,
  type Operation,
  openDogged,
  pageFieldsOf,
  parseField,
  resultText,
  type Session,
} from "@dogged/sdk";

export type CallName = Exclude<keyof Dogged, keyof Session | "operations">;
export type CallInput<Name extends CallName> = NonNullable<Parameters<Dogged[Name]>[0]>;
export type CallResult<Name extends CallName> = Awaited<ReturnType<Dogged[Name]>>;

/** An operation that the page offers as a button with a form. */
export interface Form {
  readonly name: string;
  readonly description: string;
  /** The field that the page fills with the run's id. A form without one is offered beside the list of runs. */
  readonly runField?: string | undefined;
  readonly fields: readonly FieldSpec[];
}

/** What came of a form: the run to look at, or else the result in words. */
export interface FormResult {
  readonly run?: string | undefined;
  readonly text?: string | undefined;
}

export const notFound = (): DoggedError =>
  new DoggedError("not-found", "The dashboard has no such page.", { hint: "Go back to its first page." });

const forPage = ({ operations }: Dogged): Operation[] => operations.filter((operation) => mayCall(operation, "page"));

function formOf(operation: Operation): Form {
  const { name, description, runField } = operation.definition;
  const allowed = pageFieldsOf(operation);
  const fields = fieldsOf(operation).filter(({ path }) => allowed.includes(path[0] ?? ""));
  return { name, description, runField, fields };
}

export const formsOf = (dogged: Dogged): Form[] => forPage(dogged).map(formOf);

/** The config may have changed since the dashboard began. What an action warns of is added to `warnings`. */
export async function findOperation(dogged: Dogged, name: string, warnings: Set<string>): Promise<[Operation, Dogged]> {
  const named = (project: Dogged): Operation | undefined => forPage(project).find((known) => known.name === name);
  const onWarning = (message: string): void => {
    warnings.add(message);
    dogged.runtime.host.warn(message);
  };
  const { definition, needsConfig } = named(dogged) ?? {};
  const onlyReads = definition?.readOnly && !needsConfig;
  const current = onlyReads ? dogged : await openDogged({ ...dogged.options, cwd: dogged.cwd, onWarning });
  const operation = named(current);
  if (!operation) throw notFound();
  return [operation, current];
}

export async function callOperation(operation: Operation, dogged: Dogged, input: object): Promise<unknown> {
  const { name, start, drive } = operation.definition;
  const allowed = pageFieldsOf(operation);
  const stray = Object.keys(input).find((field) => !allowed.includes(field));
  if (stray !== undefined) {
    throw new DoggedError("invalid-input", `The dashboard's ${name} takes no ${JSON.stringify(stray.slice(0, 80))}.`, {
      hint: `It takes: ${allowed.join(", ")}.`,
    });
  }
  // A run is left to a process of its own: closing the dashboard must stop nothing.
  return operation.call({ ...input, ...((start ?? drive) && { detach: true }) }, { ...dogged, caller: "page" });
}

/** A field that takes many values has one on each line. */
function typedValue(field: FieldSpec, text: unknown): unknown {
  if (typeof text !== "string" || text === "") return undefined;
  try {
    const texts = field.many ? text.split(/\r?\n/).filter(Boolean) : [text];
    return texts.reduce<unknown>((earlier, line) => parseField(field, line, earlier), undefined);
  } catch (cause) {
    const message = `${field.path.join(".")}: ${messageOf(cause)}`;
    throw new DoggedError("invalid-input", message, { hint: "Correct that field.", cause });
  }
}

/** `typed` holds each field's text, by its path. */
export async function submitForm(operation: Operation, dogged: Dogged, typed: object): Promise<FormResult> {
  const texts = new Map(Object.entries(typed));
  const input = inputFrom(
    formOf(operation).fields.map((field) => [field, typedValue(field, texts.get(field.path.join(".")))]),
  );
  const result = await callOperation(operation, dogged, input);
  return isRunView(result)
    ? { run: result.id }
    : { text: resultText(operation, { result, input, reader: "page" }, dogged.runtime.host.redact) || "Done." };
}
