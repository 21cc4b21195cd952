import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { childStep, createRuntime, findProject, type Plugin, type RunKind, timerStep } from "@dogged/core";
import { type OnFinished, runReadmeExample, scratchDirectory } from "@dogged/testkit";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { openTelemetry } from "../src/index.js";

/** Takes a step, blocks once, and when resumed runs a child. */
const kind: RunKind = {
  name: "probe",
  input: z.unknown(),
  event: z.never(),
  stateVersion: 1,
  prepare: async () => ({ input: {}, title: "a secret title", writes: false }),
  initial: () => ({}),
  reduce: (data) => data,
  async drive(run) {
    await run.step({ step: "first", attempt: 1 }, timerStep, { until: 0 });
    if (run.state.parent) return { status: "failed" };
    if (run.state.stops === 0) return { status: "blocked" };
    await run.step({ step: "second", attempt: 1 }, childStep, { kind: "probe", name: "inner", request: {} });
    return { status: "succeeded" };
  },
};

async function collector(onFinished: OnFinished, status: number) {
  const spans: { name: string; traceId: string; spanId: string; parentSpanId?: string; status: { code: number } }[] =
    [];
  const server = createServer(async (request, response) => {
    spans.push(...Object(await json(request)).resourceSpans[0].scopeSpans[0].spans);
    response.writeHead(status).end("{}");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  onFinished(() => void server.close().closeAllConnections());
  const project = await findProject(scratchDirectory(onFinished), { DOGGED_HOME: scratchDirectory(onFinished) });
  const warnings: string[] = [];
  const plugins = (): Plugin[] => [{ name: "probe", runKinds: [kind] }, openTelemetry()];
  return {
    spans,
    warnings,
    runtime: () => createRuntime({ project, plugins: plugins(), onWarning: (text) => warnings.push(text) }),
  };
}

test("a run is one trace over its runners and children, with a span for each run and step", async ({
  onTestFinished,
}) => {
  const { spans, runtime } = await collector(onTestFinished, 200);
  await (await runtime().start({ kind: "probe", id: "r", request: {} })).done;
  await (await runtime().resume("r")).done;
  const parentOf = ({ parentSpanId }: (typeof spans)[number]) =>
    spans.findIndex(({ spanId }) => spanId === parentSpanId);
  expect(spans.map((span) => [span.name, parentOf(span), span.status.code])).toEqual([
    ["first", 1, 0],
    ["probe r", -1, 0],
    ["first", 3, 0],
    ["probe r+inner", 5, 2],
    ["second", 5, 0],
    ["probe r", -1, 0],
  ]);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  expect(JSON.stringify(spans)).not.toContain("secret");
});

test("a collector that refuses is a warning, and the run keeps its outcome", async ({ onTestFinished }) => {
  const { warnings, runtime } = await collector(onTestFinished, 400);
  expect((await (await runtime().start({ kind: "probe", request: {} })).done).status).toBe("blocked");
  expect(warnings).toEqual([expect.stringContaining('The observer "opentelemetry" failed')]);
});

test("the README's example prints what it promises", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});
