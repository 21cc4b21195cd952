// Owns a log under a real lease. Appends "first", then each message, and reports every outcome.
import { openLeases } from "@dogged/locks-and-leases";
import { z } from "zod";
import { openLog } from "../dist/index.js";

const directory = process.argv[2];
const fence = await openLeases(`${directory}-leases`).acquire("log");
const log = await openLog(directory, { schema: z.string(), fence });
const append = (event) =>
  log.append(event).then(
    ({ seq }) => process.send({ seq }),
    ({ code }) => process.send({ code }),
  );
process.on("message", append);
await append("first");
