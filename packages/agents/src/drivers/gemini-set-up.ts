import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import type { AgentRequest, DriverContext, Environment } from "@dogged/core";
import { z } from "zod";
import { userPassed } from "../launch/request.js";
import { settingsAt, textAt } from "../launch/settings.js";

const SYSTEM_DIRECTORY = process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";
const KEY_SIGN_INS = ["gemini-api-key", "vertex-ai", "gateway"];
const GOOGLE_SIGN_IN_SWITCHES = ["GOOGLE_GENAI_USE_GCA", "CLOUD_SHELL", "GEMINI_CLI_USE_COMPUTE_ADC"];

const signInSchema = z.object({
  security: z.object({ auth: z.object({ selectedType: z.string().optional(), enforcedType: z.string().optional() }) }),
});
const sandboxedSchema = z.object({
  tools: z.object({ sandbox: z.union([z.literal(true), z.string(), z.object({ enabled: z.literal(true) })]) }),
});

/** What the user's set-up of Gemini CLI allows. */
export interface GeminiSetUp {
  /** Its sandbox launcher swallows ACP's first message, and it loads a session only if its settings name a sign-in. */
  readonly acpWorks: boolean;
  /**
   * Its sandbox cannot reach our files. And with a Google account, a recording stops it from fetching the quota and the
   * administrator's controls.
   */
  readonly mayRecord: boolean;
  readonly hasSandbox: boolean;
}

const homeOf = (env: Environment): string => env.GEMINI_CLI_HOME || env.HOME || homedir();

export const userDirectory = ({ env }: Pick<DriverContext, "env">): string => join(homeOf(env), ".gemini");

/** The environment, over the nearest `.env` file. */
export async function environmentIn(cwd: string, env: Environment): Promise<Environment> {
  const directories = [cwd];
  for (const directory of directories) if (dirname(directory) !== directory) directories.push(dirname(directory));
  for (const directory of [...directories, homeOf(env)]) {
    const text = (await textAt(join(directory, ".gemini", ".env"))) ?? (await textAt(join(directory, ".env")));
    if (text !== undefined) return { ...parseEnv(text.replace(/^\uFEFF/, "")), ...env };
  }
  return env;
}

const turnsSandboxOn = (env: Environment): boolean => !/^(|0|false)$/i.test(env.GEMINI_SANDBOX ?? "");
const isSandboxed = (settings: unknown): boolean => sandboxedSchema.safeParse(settings).success;
const signInOf = (settings: unknown): z.infer<typeof signInSchema>["security"]["auth"] =>
  signInSchema.safeParse(settings).data?.security.auth ?? {};

/** Whether every sign-in that is named anywhere is by key. It errs towards no. */
function signsInByKey(settings: readonly unknown[], env: Environment): boolean {
  const named = [...settings.flatMap((each) => Object.values(signInOf(each))), env.GEMINI_CLI_AUTH_OVERRIDE];
  const types = named.filter((type) => type !== undefined);
  if (types.length > 0) return types.every((type) => KEY_SIGN_INS.includes(type));
  if (GOOGLE_SIGN_IN_SWITCHES.some((name) => env[name] === "true")) return false;
  return Boolean(env.GEMINI_API_KEY || env.GOOGLE_GEMINI_BASE_URL) || env.GOOGLE_GENAI_USE_VERTEXAI === "true";
}

export async function readGeminiSetUp(
  request: Pick<AgentRequest, "agent" | "cwd">,
  context: Pick<DriverContext, "env" | "confined">,
): Promise<GeminiSetUp> {
  const systemPath = context.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_DIRECTORY, "settings.json");
  const [env, system, defaults, user, workspace] = await Promise.all([
    environmentIn(request.cwd, context.env),
    settingsAt(systemPath),
    settingsAt(context.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(systemPath), "system-defaults.json")),
    settingsAt(join(userDirectory(context), "settings.json")),
    settingsAt(join(request.cwd, ".gemini", "settings.json")),
  ]);
  const sandboxed =
    userPassed(request, "--sandbox", "-s") ||
    turnsSandboxOn(context.env) ||
    [system, user, workspace].some(isSandboxed);
  const mayBeSandboxed = sandboxed || turnsSandboxOn(env) || isSandboxed(defaults);
  return {
    hasSandbox: mayBeSandboxed,
    acpWorks:
      (context.confined || !sandboxed) &&
      [system, user].some((settings) => signInOf(settings).selectedType !== undefined),
    mayRecord: (context.confined || !mayBeSandboxed) && signsInByKey([system, defaults, user, workspace], env),
  };
}
