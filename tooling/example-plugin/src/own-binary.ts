// A binary of your own: runs a workflow in the background, with the plugin built in, and waits for it.
import { fileURLToPath } from "node:url";
import { openDogged } from "@dogged/sdk";
import plugin from "./index.js";

const entry = fileURLToPath(new URL("own-runner.js", import.meta.url));
const dogged = await openDogged({ plugins: [plugin], runner: { entry } });
const { id } = await dogged.run({ file: process.argv[2] ?? "", detach: true });
const { status } = await dogged.wait({ id });
console.log(status);
process.exitCode = status === "succeeded" ? 0 : 1;
