import { describe, expect, onTestFinished, test } from "vitest";
import { type ModelScript, scriptedModel, until } from "../src/index.js";

const FORMATS = [
  {
    format: "openai-chat",
    path: "/v1/chat/completions",
    body: {
      model: "m",
      messages: [
        { role: "system", content: "Be brief." },
        { role: "user", content: [{ type: "text", text: "Look." }] },
        { role: "assistant", content: "Looking." },
        { role: "tool", content: "A file." },
      ],
      tools: [{ type: "function", function: { name: "ls" } }],
    },
    call: '"function":{"name":"ls","arguments":"{\\"all\\":true}"}',
    end: "data: [DONE]",
    cut: '"finish_reason":"length"',
    usage: '"prompt_tokens":100',
  },
  {
    format: "openai-responses",
    path: "/v1/responses",
    body: {
      model: "m",
      instructions: "Be brief.",
      input: [
        { role: "user", content: [{ type: "input_text", text: "Look." }] },
        { role: "assistant", content: [{ type: "output_text", text: "Looking." }] },
        { type: "function_call", name: "ls" },
        { type: "function_call_output", output: "A file." },
      ],
      tools: [{ type: "function", name: "ls" }],
    },
    call: '"name":"ls","arguments":"{\\"all\\":true}"',
    end: "event: response.completed",
    cut: '"reason":"max_output_tokens"',
    usage: '"input_tokens":100',
  },
  {
    format: "anthropic",
    path: "/v1/messages?beta=true",
    body: {
      model: "m",
      system: [{ type: "text", text: "Be brief." }],
      messages: [
        { role: "user", content: "Look." },
        { role: "assistant", content: [{ type: "text", text: "Looking." }, { type: "tool_use" }] },
        { role: "user", content: [{ type: "tool_result", content: "A file." }] },
      ],
      tools: [{ name: "ls" }],
    },
    call: '"partial_json":"{\\"all\\":true}"',
    end: "event: message_stop",
    cut: '"stop_reason":"max_tokens"',
    usage: '"input_tokens":80',
  },
  {
    format: "gemini",
    path: "/v1beta/models/m:streamGenerateContent?alt=sse",
    body: {
      systemInstruction: { parts: [{ text: "Be brief." }] },
      contents: [
        { role: "user", parts: [{ text: "Look." }] },
        { role: "model", parts: [{ text: "Looking." }, { functionCall: {} }] },
        { role: "user", parts: [{ functionResponse: { response: { output: "A file." } } }] },
      ],
      tools: [{ functionDeclarations: [{ name: "ls" }] }],
    },
    call: '"functionCall":{"name":"ls","args":{"all":true}}',
    end: '"finishReason":"STOP"',
    cut: '"finishReason":"MAX_TOKENS"',
    usage: '"promptTokenCount":100',
  },
];

async function serve(script: ModelScript) {
  const model = await scriptedModel(script);
  onTestFinished(() => model.close());
  return model;
}

const post = (url: string, body: unknown, signal?: AbortSignal) =>
  fetch(url, { method: "POST", body: JSON.stringify(body), signal });

describe.each(FORMATS)("$format", ({ format, path, body, call, end, cut, usage }) => {
  test("shows the script the request, and streams its reply", async () => {
    const model = await serve(({ messages }) => ({
      text: `Saw ${messages.at(-1)?.text}`,
      tool: { name: "ls", args: { all: true } },
    }));
    const stream = await (await post(model.url + path, body)).text();
    for (const part of ['"Saw A file."', call, usage, end]) expect(stream).toContain(part);
    const messages = [
      { role: "user", text: "Look." },
      { role: "assistant", text: "Looking." },
      { role: "tool", text: "A file." },
    ];
    expect(model.requests).toEqual([{ format, model: "m", system: "Be brief.", messages, tools: ["ls"], body }]);
  });

  test("stops at the output limit", async () => {
    const model = await serve(() => ({ text: "Cu", stop: "length" }));
    expect(await (await post(model.url + path, body)).text()).toContain(cut);
  });

  test("gives an error with its status, message and headers", async () => {
    const model = await serve(() => ({ status: 429, message: "Slow down", headers: { "retry-after": "7" } }));
    const response = await post(model.url + path, body);
    expect([response.status, response.headers.get("retry-after")]).toEqual([429, "7"]);
    expect(await response.json()).toMatchObject({ error: { message: "Slow down" } });
  });

  test("holds a reply's end until it is released", async () => {
    const model = await serve(() => ({ text: "Working", hold: true }));
    const reader = (await post(model.url + path, body)).body?.pipeThrough(new TextDecoderStream()).getReader();
    let stream = "";
    while (!stream.includes("Working")) stream += (await reader?.read())?.value;
    expect([model.held, stream.includes(end)]).toEqual([1, false]);
    model.release();
    for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) stream += piece.value;
    expect([model.held, stream.includes(end)]).toEqual([0, true]);
  });
});

test("a tool in a namespace is listed and called by one name", async () => {
  const model = await serve(({ tools: [name = ""] }) => ({ tool: { name, args: {} } }));
  const tools = [{ type: "namespace", name: "rig", tools: [{ name: "echo" }] }];
  const stream = await (await post(`${model.url}/responses`, { input: [{ type: "additional_tools", tools }] })).text();
  expect(model.requests[0]?.tools).toEqual(["rig/echo"]);
  expect(stream).toContain('"name":"echo","namespace":"rig"');
});

test("a reply is no longer held once its client has gone", async () => {
  const model = await serve(() => ({ hold: true }));
  const client = new AbortController();
  await post(`${model.url}/messages`, {}, client.signal);
  expect(model.held).toBe(1);
  client.abort();
  await until(() => model.held === 0);
});

test("a connection can break in the middle of a reply", async () => {
  const model = await serve(() => ({ text: "Wor", stop: "disconnect" }));
  await expect((await post(`${model.url}/messages`, {})).text()).rejects.toThrow("terminated");
});

test("what is not a model request is refused, and not listed", async () => {
  const model = await serve(() => ({}));
  expect((await fetch(`${model.url}/v1/models`)).status).toBe(404);
  expect((await fetch(`${model.url}/messages`, { method: "POST", body: "{" })).status).toBe(400);
  expect(model.requests).toEqual([]);
});

test("a script that throws fails its request, and then the closing", async () => {
  const model = await scriptedModel(() => Promise.reject(new Error("No plan")));
  expect((await post(`${model.url}/messages`, {})).status).toBe(400);
  await expect(model.close()).rejects.toMatchObject({
    code: "script-failed",
    message: expect.stringContaining("No plan"),
  });
});

test("closing does not wait for a held reply", async () => {
  const model = await scriptedModel(() => ({ hold: true }));
  const response = await post(`${model.url}/messages`, {});
  await model.close();
  await expect(response.text()).rejects.toThrow();
});
