import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { DoggedError, messageOf } from "@dogged/errors";
import { anthropic } from "./anthropic.js";
import { gemini } from "./gemini.js";
import { openaiChat, openaiResponses } from "./openai.js";
import type { Frame, ModelError, ModelRequest, ModelScript, WireFormat } from "./types.js";

export interface ScriptedModel {
  /** `http://127.0.0.1:PORT`. Any path prefix will do, such as `/v1`. */
  readonly url: string;
  /** Every model request so far, in order of arrival. */
  readonly requests: readonly ModelRequest[];
  /** How many replies are being held for a client that is still there. */
  readonly held: number;
  /** Ends the replies that are being held now. */
  release(): void;
  /** Drops every connection. Rejects if the script ever threw, so that the test fails for the real reason. */
  close(): Promise<void>;
}

const FORMATS = [openaiChat, openaiResponses, anthropic, gemini];

const ERROR_CODES: Readonly<Record<number, string>> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function refuse(response: ServerResponse, format: WireFormat, error: ModelError): void {
  const { status, headers, message = STATUS_CODES[status] ?? "Error" } = error;
  const code = error.code ?? ERROR_CODES[status] ?? (status < 500 ? "invalid_request_error" : "api_error");
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify(format.error({ status, code, message })));
}

function encode(frame: Frame): string {
  if (typeof frame === "string") return `data: ${frame}\n\n`;
  return `${frame.type ? `event: ${frame.type}\n` : ""}data: ${JSON.stringify(frame)}\n\n`;
}

/** A model server on loopback that streams what `script` says, in the format of whichever route is called. */
export async function scriptedModel(script: ModelScript): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const held = new Set<() => void>();
  const faults: unknown[] = [];

  async function answer(response: ServerResponse, format: WireFormat, request: ModelRequest): Promise<void> {
    requests.push(request);
    const reply = await script(request);
    if ("status" in reply) return refuse(response, format, reply);
    const { content, end } = format.stream(reply, request.model, randomBytes(8).toString("hex"));
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    response.write(content.map(encode).join(""));
    const finish = (): void => {
      if (reply.stop === "disconnect") response.socket?.end();
      else response.end(end.map(encode).join(""));
    };
    if (!reply.hold || response.destroyed) return finish();
    held.add(finish);
    response.once("close", () => held.delete(finish));
  }

  function serve(incoming: IncomingMessage, response: ServerResponse): void {
    const path = incoming.url?.split("?")[0] ?? "";
    const format = FORMATS.find(({ route }) => incoming.method === "POST" && route.test(path));
    if (!format) {
      refuse(response, openaiChat, { status: 404, message: `No model route: ${incoming.method} ${path}` });
      return;
    }
    json(incoming)
      .then(
        (body) => answer(response, format, { format: format.name, ...format.parse(body, path), body }),
        (error) => refuse(response, format, { status: 400, message: `The body is not JSON: ${messageOf(error)}` }),
      )
      .catch((error) => {
        faults.push(error);
        // Clients do not retry a 400, so the test ends soon.
        refuse(response, format, { status: 400, message: `The script threw: ${messageOf(error)}` });
      });
  }

  const server = createServer(serve).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    get held(): number {
      return held.size;
    },
    release(): void {
      for (const finish of held) finish();
      held.clear();
    },
    async close(): Promise<void> {
      await new Promise((closed) => server.close(closed).closeAllConnections());
      if (faults.length === 0) return;
      throw new DoggedError("script-failed", `The model's script threw: ${messageOf(faults[0])}`, {
        hint: "Make the script return a reply for every request.",
        cause: faults[0],
      });
    },
  };
}
