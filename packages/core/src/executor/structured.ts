import { hasCode, installed, messageOf } from "@dogged/errors";
import { clip } from "@dogged/text";
import { jsonIn } from "./json-in-text.js";

export type JsonSchema = Readonly<Record<string, unknown>>;

export type Checked =
  | { readonly ok: true; readonly value: unknown }
  /** `permanent`: the schema itself is at fault. */
  | { readonly ok: false; readonly problem: string; readonly permanent?: true };

const MOST_PROBLEMS = 10;

function draftOf({ $schema }: JsonSchema): "4" | "7" | "2019-09" | "2020-12" {
  const uri = String($schema);
  if (uri.includes("draft-04")) return "4";
  if (/draft-0[67]/.test(uri)) return "7";
  return uri.includes("2019-09") ? "2019-09" : "2020-12";
}

/** The validator looks keys up with `in`, which would find `constructor` on any ordinary object. */
function withoutPrototypes(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutPrototypes);
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, withoutPrototypes(child)]);
  return Object.setPrototypeOf(Object.fromEntries(entries), null);
}

async function problemsOf(value: unknown, schema: JsonSchema): Promise<string[]> {
  const { Validator } = await installed(import("@cfworker/json-schema"));
  // A copy, because the validator annotates the schema.
  const { errors } = new Validator(structuredClone(schema), draftOf(schema), false).validate(withoutPrototypes(value));
  const summaries = ["properties", "items", "prefixItems", "$ref", "allOf", "false"];
  const specific = errors.filter(({ keyword }) => !summaries.includes(keyword));
  return (specific.length > 0 ? specific : errors)
    .slice(0, MOST_PROBLEMS)
    .map(({ instanceLocation, error }) => clip(`${instanceLocation.slice(1) || "/"}: ${error}`, 300));
}

/** Finds the JSON in an answer and checks it against `schema`. */
export async function checkAnswer(answer: string, schema: JsonSchema): Promise<Checked> {
  const parsed = jsonIn(answer);
  if (!parsed) return { ok: false, problem: "The answer holds no JSON." };
  if ("syntaxError" in parsed) return { ok: false, problem: `The answer is not valid JSON: ${parsed.syntaxError}` };
  try {
    const problems = await problemsOf(parsed.value, schema);
    if (problems.length === 0) return { ok: true, value: parsed.value };
    return { ok: false, problem: `The answer does not match the schema:\n- ${problems.join("\n- ")}` };
  } catch (error) {
    if (hasCode(error, "install-missing")) throw error;
    if (error instanceof RangeError) return { ok: false, problem: "The answer is nested too deeply." };
    const problem = `The schema cannot be used: ${clip(messageOf(error).split("\n", 1)[0] ?? "", 300)}`;
    return { ok: false, problem, permanent: true };
  }
}
