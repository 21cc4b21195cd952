import { clip, suggest } from "@dogged/core";
import { DoggedError, installed, messageOf } from "@dogged/errors";
import { z } from "zod";
import { splitFrontMatter } from "./front-matter.js";
import { type RoleDefinition, roleSchema } from "./role.js";

const word = z.string().trim().min(1);
const names = z.union([z.array(word), word.transform((list) => list.split(",").map((name) => name.trim()))]);
/** `expected` and `example` are for the error about a wrong value. */
const FIELDS = {
  name: word.meta({ expected: "text", example: "reviewer" }),
  description: word.meta({ expected: "text", example: "Reviews database migrations" }),
  access: roleSchema.shape.access.meta({ expected: "write, read-only or none", example: "read-only" }),
  agent: word.meta({ expected: "an agent's name", example: "codex" }),
  model: word.meta({ expected: "a model's name", example: '"provider/model"' }),
  skills: names.meta({ expected: "a list of names or paths", example: "[testing, ./docs/style]" }),
  maxTurns: z.int().positive().meta({ expected: "a whole number above 0", example: "30" }),
};
const settingsSchema = z.object(FIELDS).partial();
type Settings = z.infer<typeof settingsSchema>;

function invalid(file: string, problem: string, hint: string, cause?: unknown): DoggedError {
  return new DoggedError("invalid-role", `${file}: ${problem}`, { hint, cause });
}

async function parseSettings(file: string, frontMatter: string): Promise<Settings> {
  const { parse } = await installed(import("yaml"));
  let data: unknown;
  try {
    data = parse(frontMatter, { logLevel: "error" }) ?? {};
  } catch (cause) {
    const problem = `its front matter is not valid YAML. ${messageOf(cause).split(/:?\n/, 1)[0]}.`;
    throw invalid(file, problem, "Indent with spaces, and quote a value that holds a colon.", cause);
  }
  if (typeof data !== "object" || data === null || Array.isArray(data)) {
    throw invalid(file, "its front matter is not a list of settings.", "Write one `key: value` on each line.");
  }
  const keys = Object.keys(FIELDS);
  const unknown = Object.keys(data).find((key) => !keys.includes(key));
  if (unknown !== undefined) {
    const close = suggest(unknown, keys);
    const hint = close ? `Did you mean "${close}"?` : `The keys are ${keys.join(", ")}.`;
    throw invalid(file, `unknown key ${JSON.stringify(clip(unknown, 60))}.`, hint);
  }
  const parsed = settingsSchema.safeParse(data);
  if (parsed.success) return parsed.data;
  const key = parsed.error.issues[0]?.path[0] as keyof Settings;
  const { expected, example } = FIELDS[key].meta() ?? {};
  const { inspect } = await import("node:util");
  const found = clip(inspect(Reflect.get(data, key), { breakLength: Number.POSITIVE_INFINITY }), 60);
  throw invalid(file, `"${key}" must be ${expected}, not ${found}.`, `For example, \`${key}: ${example}\`.`);
}

/** The role that a file defines. What it leaves out comes from `base`, the built-in role that it overrides. */
export async function parseRoleFile(
  { name, file, text }: { readonly name: string; readonly file: string; readonly text: string },
  base: RoleDefinition | undefined,
): Promise<RoleDefinition> {
  const { frontMatter, body } = splitFrontMatter(text);
  // Taken as instructions, the block would lose its `access: read-only` without a word.
  if (frontMatter === undefined && body.startsWith("---")) {
    throw invalid(file, "its front matter is not closed.", "Put a line of just `---` before and after the settings.");
  }
  const settings = frontMatter === undefined ? {} : await parseSettings(file, frontMatter);
  if (settings.name !== undefined && settings.name.toLowerCase() !== name) {
    throw invalid(file, `"name" differs from the file's name.`, "Remove the key, or rename the file to match it.");
  }
  const prompt = body || base?.prompt;
  if (!prompt) throw invalid(file, "it has no instructions.", "Describe the role's job below the front matter.");
  return { description: "", access: "write", skills: [], ...base, ...settings, name, prompt, file };
}
