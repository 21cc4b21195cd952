// Stands for a session of the host under the keeper: a job on stdin, the host's records on stdout.
import { json } from "node:stream/consumers";
import { systemClock } from "@dogged/system";
import { relay, relayJobSchema } from "./host-session/relay.js";

const ending = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => ending.abort());

void json(process.stdin).then((job) =>
  relay(relayJobSchema.parse(job), {
    clock: systemClock,
    signal: ending.signal,
    print: (record) => process.stdout.write(`${JSON.stringify(record)}\n`),
  }),
);
