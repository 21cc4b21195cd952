import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const DIRECTORY = fileURLToPath(new URL("../../../.cache/langgraph", import.meta.url));

const PINNED = {
  "@langchain/core": "1.5.1",
  "@langchain/langgraph": "1.7.5",
  "@langchain/langgraph-checkpoint-sqlite": "1.0.4",
};

/** One node sends `size` no-op tasks, and one more follows them all. */
const FAN_OUT = `
import { Annotation, END, Send, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";

const [database, size] = process.argv.slice(2);
const start = performance.now();
const graph = new StateGraph(Annotation.Root({ done: Annotation({ reducer: (a, b) => a + b, default: () => 0 }) }))
  .addNode("first", () => ({}))
  .addNode("leaf", () => ({ done: 1 }))
  .addNode("last", () => ({}))
  .addEdge(START, "first")
  .addConditionalEdges("first", () => Array.from({ length: Number(size) }, () => new Send("leaf", {})))
  .addEdge("leaf", "last")
  .addEdge("last", END)
  .compile({ checkpointer: SqliteSaver.fromConnString(database) });
const { done } = await graph.invoke({}, { configurable: { thread_id: "1" }, durability: "sync" });
if (done !== Number(size)) throw new Error(done + " tasks ran.");
console.log(JSON.stringify({ ms: performance.now() - start, megabytes: process.resourceUsage().maxRSS / 1024 }));
`;

/** Installs LangGraph below `.cache`, which compiles SQLite the first time, and gives the path of its fan-out. */
export async function installLangGraph(): Promise<string> {
  const stamp = join(DIRECTORY, `.installed-${process.versions.modules}-${Object.values(PINNED).join("-")}`);
  if (!existsSync(stamp)) {
    mkdirSync(DIRECTORY, { recursive: true });
    writeFileSync(join(DIRECTORY, "package.json"), JSON.stringify({ private: true, dependencies: PINNED }));
    const options = { cwd: DIRECTORY, env: { ...process.env, npm_config_build_from_source: "true" } };
    await promisify(execFile)("npm", ["install", "--no-package-lock", "--no-audit", "--no-fund"], options);
    writeFileSync(stamp, "");
  }
  writeFileSync(join(DIRECTORY, "fan-out.mjs"), FAN_OUT);
  return join(DIRECTORY, "fan-out.mjs");
}
