import type { Observer, Plugin } from "@dogged/core/plugin";
import { ROOT_CONTEXT, SpanStatusCode, TraceFlags, trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from "@opentelemetry/sdk-trace-base";
import { type SpanFacts, spanReader } from "./spans.js";

export interface OpenTelemetryOptions {
  /** Default: OTLP over HTTP, set up by the standard `OTEL_EXPORTER_OTLP_*` variables. */
  readonly exporter?: SpanExporter | undefined;
}

function spanWriter(exporter: SpanExporter): { write(span: SpanFacts): void; flush(): Promise<void> } {
  let ids = { traceId: "", spanId: "" };
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ "service.name": "dogged" }).merge(detectResources({ detectors: [envDetector] })),
    idGenerator: { generateTraceId: () => ids.traceId, generateSpanId: () => ids.spanId },
    // A wide fan-out can finish thousands of steps between two exports.
    spanProcessors: [new BatchSpanProcessor(exporter, { maxQueueSize: 100_000 })],
  });
  return {
    flush: () => provider.forceFlush(),
    write({ name, traceId, spanId, parentId, start, end, failed, attributes }: SpanFacts): void {
      ids = { traceId, spanId };
      const parent =
        parentId && trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId: parentId, traceFlags: TraceFlags.SAMPLED });
      const span = provider
        .getTracer("dogged")
        .startSpan(name, { startTime: new Date(start), attributes }, parent || ROOT_CONTEXT);
      if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
      span.end(new Date(end));
    },
  };
}

/** A span for each run and each attempt of a step. No prompt, answer or output goes into one. */
export function openTelemetry({ exporter }: OpenTelemetryOptions = {}): Plugin {
  const read = spanReader();
  let writer: ReturnType<typeof spanWriter> | undefined;
  const onEvent: Observer["onEvent"] = async (event, run) => {
    const span = read(event, run);
    if (!span) return;
    writer ??= spanWriter(exporter ?? new OTLPTraceExporter());
    writer.write(span);
    if (event.type === "run.stopped") await writer.flush();
  };
  return { name: "opentelemetry", observers: [{ name: "opentelemetry", onEvent }] };
}

export default openTelemetry();
