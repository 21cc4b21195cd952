import { readFileSync } from "node:fs";
import type { AgentOutcome } from "@dogged/core";
import type { Recording } from "../../src/conformance/index.js";

type Rest = Pick<Recording, "exit" | "request"> & Partial<Recording["expected"]>;

/** When the recordings were made. */
const NOW = Date.parse("2026-12-25T08:11:00Z");
const KILLED = { code: null, signal: "SIGKILL" };
const FAILED = { code: 1 };

/** The usage of some replies of the scripted model. */
function replies(count: number, cost?: number) {
  return { input: 80 * count, output: 10 * count, cacheRead: 20 * count, cacheWrite: 0, cost };
}

function recorded(driver: string, rows: [name: string, outcome: AgentOutcome, rest?: Rest][]): Recording[] {
  return rows.map(([name, outcome, { exit, request, ...expected } = {}]) => ({
    name,
    stdout: readFileSync(new URL(`../fixtures/${driver}/${name}.jsonl`, import.meta.url), "utf8"),
    exit: { endedAt: NOW, ...exit },
    request,
    expected: { outcome, text: "", permanent: undefined, ...expected },
  }));
}

const LOST = { request: { conversation: { id: "gone" } }, conversation: undefined };
const lost = (code: number, stderr: string): Recording => ({
  name: `a lost conversation (${stderr})`,
  stdout: "",
  exit: { code, stderr },
  request: LOST.request,
  expected: { outcome: "crashed", conversation: undefined, permanent: undefined },
});
const refused = (code: number, stderr: string, expected: Recording["expected"]): Recording => ({
  name: `a refusal to start (${stderr.split("\n")[0]})`,
  stdout: "",
  exit: { code, stderr },
  request: LOST.request,
  expected: { ...expected, conversation: LOST.request.conversation },
});
const PERMANENT = { outcome: "crashed", permanent: true } as const;
const after = (totals: ReturnType<typeof replies>) => ({ conversation: { id: "earlier", totals } });

export const RECORDINGS: Record<string, Recording[]> = {
  command: [
    { name: "an answer", stdout: "One.\n\nTwo.\n", expected: { outcome: "ok", text: "One.\n\nTwo." } },
    { name: "a byte order mark", stdout: "\uFEFFDone.\r\n", expected: { outcome: "ok", text: "Done." } },
    { name: "blank lines", stdout: " \n\n", expected: { outcome: "empty-output", text: "" } },
    {
      name: "an answer and a failure",
      stdout: "Done.\n",
      exit: { code: 3, stderr: "test expected 401 Unauthorized\nit broke\n" },
      expected: { outcome: "crashed", text: "", permanent: undefined, error: "The agent exited with code 3: it broke" },
    },
    {
      name: "a usage limit on stderr",
      stdout: "",
      exit: { code: 1, stderr: "Usage limit reached. Try again in 2 hours.\n", endedAt: NOW },
      expected: { outcome: "usage-limit", retryAt: NOW + 7_200_000 },
    },
  ],
  pi: [
    ...recorded("pi", [
      ["shell", "ok", { text: "Done.", stopReason: "stop", usage: replies(2, 0.000792) }],
      ["resume", "ok", { text: "Resumed.", usage: replies(1, 0.000396) }],
      ["empty-after-tool", "empty-output", { usage: replies(2, 0.000792) }],
      ["length", "output-limit", { text: "This answer is cut", stopReason: "length" }],
      ["overflow", "context-overflow"],
      ["http-429", "rate-limit"],
      ["http-401", "auth"],
      ["http-500", "unavailable"],
      ["disconnect", "network"],
      ["sigkill-tool", "crashed", { exit: KILLED, usage: replies(1, 0.000396) }],
    ]),
    lost(1, "No session found matching 'gone'"),
    lost(0, "Session found in different project: /elsewhere"),
    refused(1, 'Error: Model "nope/nope" not found.', PERMANENT),
    {
      name: "a missing key, told after the session's header",
      stdout: '{"type":"session","id":"new"}\n',
      exit: { code: 1, stderr: "No API key found for the selected model." },
      expected: { outcome: "auth" },
    },
  ],
  opencode: [
    ...recorded("opencode", [
      ["shell", "ok", { text: "Done.", usage: replies(2, 0.000792) }],
      ["denied", "permission-denied"],
      ["empty-after-tool", "empty-output"],
      ["length", "output-limit", { text: "This answer is cut" }],
      ["overflow", "context-overflow", { exit: FAILED }],
      ["overflow-once", "ok", { exit: FAILED, text: "Done.", usage: replies(2, 0.000792) }],
      ["http-429", "rate-limit", { exit: FAILED, retryAt: NOW + 1000 }],
      ["http-401", "auth", { exit: FAILED }],
      ["http-500", "unavailable", { exit: FAILED }],
      ["sigkill-tool", "crashed", { exit: KILLED }],
      [
        "unknown-model",
        "crashed",
        {
          exit: { code: 1, stderr: 'level=ERROR ref=err_53359231 error="ProviderModelNotFoundError: nope" cause="x"' },
          permanent: true,
          error: "ProviderModelNotFoundError: nope",
        },
      ],
    ]),
    lost(1, "Error: Session not found"),
    refused(1, "opencode run [message..]\n\n  -h, --help  show help\n  --port  network port", PERMANENT),
  ],
  codex: [
    ...recorded("codex", [
      ["shell", "ok", { text: "Done.", usage: replies(2) }],
      ["mcp", "ok", { text: "Done." }],
      ["resume", "ok", { request: after(replies(2)), text: "Resumed.", usage: replies(1) }],
      ["empty-after-tool", "empty-output"],
      ["length", "output-limit", { exit: FAILED, text: "This answer is cut" }],
      ["overflow", "context-overflow", { exit: FAILED }],
      ["http-429", "rate-limit", { exit: FAILED }],
      ["usage-limit", "usage-limit", { exit: FAILED, retryAt: undefined }],
      ["http-401", "auth", { exit: FAILED }],
      ["http-500", "unavailable", { exit: FAILED }],
      ["disconnect", "network", { exit: FAILED }],
      ["sigkill-tool", "crashed", { exit: KILLED }],
    ]),
    lost(1, "Error: thread/resume failed: no rollout found for thread id gone"),
    refused(2, "error: unexpected argument '--bogus' found", PERMANENT),
  ],
  claude: [
    ...recorded("claude", [
      ["shell", "ok", { text: "Done.", usage: replies(2, 0.000524) }],
      ["streamed", "ok", { text: "All done.", usage: replies(4, 0.000528) }],
      ["resume", "ok", { request: after(replies(0, 0.000524)), text: "Resumed.", usage: replies(1, 0.000262) }],
      ["denied", "permission-denied", { text: "Done." }],
      ["empty-after-tool", "empty-output"],
      ["length", "output-limit", { exit: FAILED, text: "This answer is cut" }],
      ["overflow", "context-overflow", { exit: FAILED }],
      // These say `success`, and with exit code 0 only `is_error` tells.
      ["http-429", "rate-limit"],
      ["http-401", "auth"],
      ["http-500", "unavailable"],
      ["usage-limit", "usage-limit", { exit: FAILED, retryAt: 1_798_193_424_000 }],
      ["disconnect", "network", { exit: FAILED }],
      ["sigint-tool", "cancelled"],
      ["sigkill-tool", "crashed", { exit: KILLED }],
      ["resume-unknown", "crashed", { exit: FAILED, ...LOST }],
    ]),
    refused(1, "error: unknown option '--bogus'", PERMANENT),
  ],
  gemini: [
    ...recorded("gemini", [
      ["shell", "ok", { text: "Done.", usage: replies(2) }],
      ["denied", "permission-denied", { text: "Done." }],
      ["empty", "empty-output", { usage: replies(4) }],
      ["empty-after-tool", "empty-output"],
      ["length", "output-limit"],
      ["overflow", "context-overflow", { exit: { code: 144 } }],
      ["http-429", "rate-limit", { exit: { code: 173 } }],
      ["http-401", "auth", { exit: { code: 145 } }],
      ["http-500", "unavailable", { exit: { code: 244 } }],
      ["disconnect", "network", { exit: FAILED }],
      ["sigkill-tool", "crashed", { exit: KILLED }],
      ["acp-mcp", "ok", { text: "Done.", usage: replies(2) }],
      ["acp-http-429", "rate-limit"],
      ["acp-resume-unknown", "crashed", LOST],
    ]),
    lost(42, "Error resuming session: No previous sessions found for this project."),
    refused(41, "When using Gemini API, you must specify the GEMINI_API_KEY environment variable.", {
      outcome: "auth",
    }),
  ],
  acp: recorded("acp", [
    ["tools", "ok", { text: "All done.", usage: replies(1, 0.001584) }],
    ["resume", "ok", { request: after(replies(0, 0.000396)), text: "Noted.", usage: replies(1, 0.000396) }],
    ["empty-after-tool", "empty-output"],
    ["http-401", "auth"],
    ["length", "output-limit"],
    ["resume-unknown", "crashed", LOST],
  ]),
};

export function recording(driver: string, name: string): Recording {
  const found = RECORDINGS[driver]?.find((candidate) => candidate.name === name);
  if (!found) throw new Error(`There is no recording ${name} of ${driver}.`);
  return found;
}
