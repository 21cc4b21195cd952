// A plugin that kills its process at the first point that no process before it has died at: once one of this flow's
// share of the events is on disk, or once the forge has taken a write.
import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";

const { STAGE, FLOW, FLOWS } = process.env;
const known = readFileSync(join(STAGE, "kills"), "utf8").split("\n");

function dieOnceAt(point) {
  if (known.includes(point)) return;
  appendFileSync(join(STAGE, "kills"), `${point}\n`);
  process.kill(process.pid, "SIGKILL");
}

const send = globalThis.fetch;
globalThis.fetch = async (url, options) => {
  const response = await send(url, options);
  if (options?.method === "POST") dieOnceAt(`POST ${new URL(url).pathname.split("/").at(-1)}`);
  return response;
};

/** An event is known without its times and ids, which differ between flows and when a resume repeats it. */
function onEvent({ type, step, call, key, turn, news, extended }, { id }) {
  const fields = Object.keys(extended?.delivery ?? {});
  const point = JSON.stringify([id, type, step, call, key, turn, fields, news?.split(" ")[0]]);
  const [share] = createHash("sha1")
    .update(point.replace(/[\da-f]{10}/g, ""))
    .digest();
  if (share % Number(FLOWS) === Number(FLOW)) dieOnceAt(point);
}

export default { name: "killer", observers: [{ name: "killer", onEvent }] };
