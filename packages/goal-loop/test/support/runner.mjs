// Drives one goal in a process of its own, so that a test can kill it.
import { createRuntime, findProject } from "@dogged/core";
import { goalPlugin } from "../../dist/index.js";
import { shellPlugin } from "./shell-driver.mjs";

const runtime = createRuntime({ project: await findProject(".", process.env), plugins: [goalPlugin, shellPlugin] });
await (await runtime.start({ kind: "goal", id: "g", request: JSON.parse(process.argv[2]) })).done;
