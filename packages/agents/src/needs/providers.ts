// Where the providers of models are, and which variables hold their keys.
import { homedir } from "node:os";
import type { Environment } from "@dogged/core";

export interface Provider {
  readonly hosts: readonly string[];
  readonly keys: readonly string[];
}

export const homeOf = (env: Environment): string => env.HOME || homedir();

/** The `host` or `host:port` of each that is a URL. */
export function hostsOf(...urls: readonly (string | undefined)[]): string[] {
  return urls.flatMap((url = "") => {
    if (!URL.canParse(url)) return [];
    const { hostname, port, protocol } = new URL(url);
    return hostname ? [`${hostname}:${port || (protocol === "http:" ? 80 : 443)}`] : [];
  });
}

export function together(...providers: readonly Provider[]): Provider {
  return { hosts: providers.flatMap(({ hosts }) => hosts), keys: providers.flatMap(({ keys }) => keys) };
}

export const ANTHROPIC: Provider = {
  hosts: ["api.anthropic.com", "console.anthropic.com", "platform.claude.com", "claude.ai"],
  keys: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_OAUTH_TOKEN"],
};
export const OPENAI: Provider = {
  hosts: ["api.openai.com", "auth.openai.com", "chatgpt.com"],
  keys: ["OPENAI_API_KEY"],
};
export const GOOGLE: Provider = {
  hosts: ["generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com", "oauth2.googleapis.com"],
  keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
};

/** The keys of a whole cloud account are not among its `keys`. */
export function bedrock(env: Environment): Provider {
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || "us-east-1";
  const hosts = ["bedrock-runtime", "bedrock"].map((service) => `${service}.${region}.amazonaws.com`);
  return { hosts, keys: ["AWS_BEARER_TOKEN_BEDROCK"] };
}

export function vertex(env: Environment): Provider {
  const regions = [env.CLOUD_ML_REGION, env.GOOGLE_CLOUD_LOCATION, env.VERTEX_LOCATION].filter(Boolean);
  const hosts = [...regions.map((region) => `${region}-aiplatform`), "aiplatform", "oauth2"];
  return { hosts: hosts.map((name) => `${name}.googleapis.com`), keys: ["GOOGLE_CLOUD_API_KEY", "GOOGLE_API_KEY"] };
}

/** By the start of its name in pi and OpenCode: its hosts, and its key unless that is `NAME_API_KEY`. */
const OTHERS: Readonly<Record<string, readonly [hosts: string, key?: string]>> = {
  azure: ["*.openai.azure.com *.cognitiveservices.azure.com", "AZURE_OPENAI_API_KEY"],
  cerebras: ["api.cerebras.ai"],
  deepseek: ["api.deepseek.com"],
  fireworks: ["api.fireworks.ai"],
  "github-copilot": ["*.githubcopilot.com api.github.com", "COPILOT_GITHUB_TOKEN"],
  groq: ["api.groq.com"],
  huggingface: ["router.huggingface.co", "HF_TOKEN"],
  kimi: ["api.kimi.com"],
  minimax: ["api.minimax.io api.minimaxi.com"],
  mistral: ["api.mistral.ai"],
  moonshot: ["api.moonshot.ai api.moonshot.cn"],
  nvidia: ["integrate.api.nvidia.com"],
  opencode: ["opencode.ai"],
  openrouter: ["openrouter.ai"],
  together: ["api.together.ai api.together.xyz"],
  vercel: ["ai-gateway.vercel.sh", "AI_GATEWAY_API_KEY"],
  xai: ["api.x.ai"],
  zai: ["api.z.ai open.bigmodel.cn", "ZHIPU_API_KEY"],
};

function builtIn(env: Environment): Record<string, Provider> {
  const others = Object.entries(OTHERS).map(([name, [hosts, ...keys]]) => [
    name,
    { hosts: hosts.split(" "), keys: [...keys, `${name.toUpperCase()}_API_KEY`] },
  ]);
  return {
    anthropic: together(ANTHROPIC, { hosts: hostsOf(env.ANTHROPIC_BASE_URL), keys: [] }),
    openai: together(OPENAI, { hosts: hostsOf(env.OPENAI_BASE_URL), keys: [] }),
    "google-vertex": vertex(env),
    google: GOOGLE,
    "amazon-bedrock": bedrock(env),
    ...Object.fromEntries(others),
  };
}

export interface ProviderChoice {
  /** The providers that the model and the settings name. With none, the program picks one that the user can use. */
  readonly named: readonly (string | undefined)[];
  /** Those that the user's settings define, and those that the user is signed in to. */
  readonly own: Readonly<Record<string, Provider>>;
  readonly signedIn: readonly string[];
}

/** For a program that knows many providers: those that it may call. */
export function chosenProviders({ named, own, signedIn }: ProviderChoice, env: Environment): Provider {
  const known = Object.entries(builtIn(env));
  const lookUp = (name: string): Provider[] =>
    [Object.hasOwn(own, name) && own[name], known.find(([start]) => name.startsWith(start))?.[1]].flatMap(
      (provider) => provider || [],
    );
  const chosen = named.flatMap((name) => (name ? lookUp(name) : []));
  if (chosen.length > 0) return together(...chosen);
  const withKey = known.flatMap(([name, { keys }]) => (keys.some((key) => env[key]) ? [name] : []));
  return together(...[...Object.keys(own), ...signedIn, ...withKey].flatMap(lookUp));
}

/** The `provider` of `provider/model`. */
export const providerOf = (model: string | undefined): string | undefined => /^([^/]+)\//.exec(model ?? "")?.[1];
