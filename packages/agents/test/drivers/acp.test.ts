import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { acpDriver } from "../../src/index.js";
import { run } from "./run.js";

const AGENT = fileURLToPath(new URL("acp-agent.mjs", import.meta.url));
const mcpServers = { rig: { command: "rig", args: ["x"] } };
const conversation = { id: "s1" };

async function converse(plan: object, changes: Parameters<typeof run>[2] = {}) {
  const result = await run(acpDriver, "exec", { ...changes, args: [process.execPath, AGENT, JSON.stringify(plan)] });
  return { ...result, told: result.text && JSON.parse(result.text) };
}

describe("an ACP agent", () => {
  test("that offers little gets its instructions in the prompt, and leaves no conversation", async () => {
    const { told, cwd, ...result } = await converse({}, { systemPrompt: "Be brief.", mcpServers, model: "m2" });
    expect(told["session/new"]).toEqual({ cwd, mcpServers: [{ name: "rig", command: "rig", args: ["x"], env: [] }] });
    expect(told["session/set_model"].modelId).toBe("m2");
    expect(told["session/prompt"].prompt).toEqual([{ type: "text", text: "Be brief.\n\nGo." }]);
    expect([result.outcome, result.conversation]).toEqual(["ok", undefined]);
  });

  test("that offers more gets instructions, directories and the model through the protocol", async () => {
    const can = { sessionCapabilities: { systemPrompt: {}, additionalDirectories: {} } };
    const configOptions = [
      { id: "llm", name: "LLM", category: "model", type: "select", currentValue: "m1", options: [] },
    ];
    const { told } = await converse(
      { can, configOptions },
      { systemPrompt: "Be brief.", extraDirectories: ["/notes"], model: "m2" },
    );
    expect(told["session/new"]).toMatchObject({
      additionalDirectories: ["/notes"],
      systemPrompt: { content: [{ text: "Be brief." }] },
    });
    expect(told["session/set_config_option"]).toMatchObject({ configId: "llm", value: "m2" });
    expect(told["session/prompt"].prompt[0].text).toBe("Go.");
  });

  test("replays its history without that becoming the answer", async () => {
    const result = await converse({ can: { loadSession: true } }, { conversation });
    expect(result.told["session/load"].sessionId).toBe("s1");
    expect(result.conversation).toEqual(conversation);
    expect(JSON.stringify(result.events)).not.toMatch(/old answer|subagent/);
  });

  const asks = [
    { kind: "read", locations: [{ path: "/elsewhere" }] },
    { kind: "edit", locations: [{ path: "..hidden" }, { path: "/notes/a" }] },
    { kind: "edit", locations: [{ path: "../a" }] },
    { kind: "execute", title: "rig_echo" },
    { kind: "other", title: "mcp__rig__echo" },
    { kind: "other", title: "rigging_cut" },
  ];
  test.each([
    ["write", "yes yes no yes yes yes"],
    ["read-only", "yes no no no yes no"],
    ["none", "no no no no no no"],
  ] as const)("is answered by policy, aloud and for once, with the access %s", async (access, answers) => {
    const { told, events } = await converse({ asks }, { access, mcpServers, extraDirectories: ["/notes"] });
    expect(told.answers).toEqual(answers.split(" ").map((answer) => (answer === "yes" ? "allow_once" : "reject_once")));
    expect(events.filter(({ type }) => type === "notice")).toHaveLength(asks.length);
  });

  const error = (method: string, code: number) => ({ errors: { [method]: { code, message: "No." } } });
  test.each([
    ["stops at its output limit", { stopReason: "max_tokens" }, {}, "output-limit", undefined],
    ["is refused its only change", { asks: [asks[2]] }, {}, "permission-denied", undefined],
    ["wants a sign-in", error("session/new", -32000), {}, "auth", undefined],
    ["gives an HTTP status", error("session/prompt", 429), {}, "rate-limit", undefined],
    ["refuses the model", error("session/set_model", -32601), { model: "m2" }, "crashed", true],
    ["cannot load a session", {}, { conversation }, "crashed", undefined],
    ["exits during the turn", { exit: 3 }, {}, "crashed", undefined],
  ])("that %s is told apart", async (_, plan, changes, outcome, permanent) => {
    const result = await converse(plan, changes);
    expect([result.outcome, result.permanent, result.conversation]).toEqual([outcome, permanent, undefined]);
  });

  test("that is not installed fails for good", async () => {
    expect(await run(acpDriver, "no-such-agent")).toMatchObject({ outcome: "crashed", permanent: true });
  });

  test("that does not speak the protocol fails, and says so", async () => {
    expect(await run(acpDriver, "echo Hello")).toMatchObject({
      outcome: "crashed",
      error: expect.stringContaining("ACP"),
    });
  });
});

test("importing the package does not load the ACP SDK", () => {
  const modules = new Set([new URL("../../dist/index.js", import.meta.url).href]);
  for (const url of modules) {
    if (!url.startsWith("file:")) continue;
    for (const [, name = ""] of readFileSync(new URL(url), "utf8").matchAll(/^(?:import|export) .* from "(.+)";$/gm)) {
      modules.add(name.startsWith(".") ? new URL(name, url).href : name);
    }
  }
  expect(modules).toContain("zod");
  expect(modules).not.toContain("@agentclientprotocol/sdk");
});
