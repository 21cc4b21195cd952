import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Validator } from "@cfworker/json-schema";
import { writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { compileWorkflow, copyShippedWorkflows, dagPlugin, planWorkflow, workflowJsonSchema } from "../src/index.js";
import { project } from "./project.js";

async function compile(text, files = {}) {
  const { runtime, save, file, base } = await project();
  save(text);
  writeFiles(base, files);
  return compileWorkflow(file, runtime.host, { anyAgent: true });
}

async function problems(text, files = {}) {
  const error = await compile(text, files).then(
    () => ({}),
    (error) => error,
  );
  expect(error.code, error.stack).toBe("invalid-workflow");
  return error.problems.map(({ line, column, message }) => `${line}:${column} ${message}`);
}

const a = (fields) => `nodes:\n  a:\n${fields.replace(/^/gm, "    ")}\n`;

test.each([
  [
    "a cycle",
    "nodes:\n  a: { run: x, needs: b }\n  b: { run: x, needs: a }",
    /^[23]:16 There is a cycle.* (a → b → a|b → a → b)/,
  ],
  [
    "an unknown need",
    "nodes:\n  build: { run: x }\n  b: { run: x, needs: [biuld] }",
    /^3:24 There is no node "biuld". Did you mean "build"/,
  ],
  ["a misspelt key", a("run: x\nneds: []"), /^4:5 Unknown key "neds". Did you mean "needs"/],
  [
    "a status that does not exist",
    `${a("run: x")}  b: { run: x, needs: a, if: "nodes.a.status == 'success'" }`,
    /^4:\d+ A finished node's status is never "success".*succeeded/,
  ],
  ["a misspelt kind", a("promt: x"), /^3:5 .*Did you mean "prompt"/],
  ["a misspelt key of the file", `concurency: 2\n${a("run: x")}`, /^1:1 .*Did you mean "concurrency"/],
  ["a misspelt inner key", a("run: x\nisolate: { setpu: x }"), /^4:16 .*Did you mean "setup"/],
  ["a key of another kind", a("run: x\nrole: planner"), /^4:5 "role" belongs to prompt and goal nodes/],
  ["two kinds", a("each: [1]\nprompt: x"), /^4:5 .*under `do`/],
  ["no kind", a("needs: []"), /^2:3 A node needs one of these keys/],
  ["an unknown role", a("prompt: x\nrole: planer"), /^4:5 There is no role "planer"/],
  [
    "an unknown argument",
    `args: { task: x }\n${a("prompt: |\n  Do\n  {{ args.tsak }}")}`,
    /^6:7 .*Did you mean "task"/,
  ],
  [
    "an unknown field",
    "nodes:\n  a: { run: x }\n  b: { needs: a, prompt: '{{ nodes.a.outptu }}' }",
    /^3:27 .*Did you mean "output"/,
  ],
  [
    "a node that is not needed",
    "nodes:\n  a: { run: x }\n  b: { prompt: '{{ nodes.a.output }}' }",
    /Add it to the needs of "b"/,
  ],
  ["an item outside a group", a("prompt: '{{ item }}'"), /Unknown name "item"/],
  [
    "a template in a command",
    `args: { x: y }\n${a("run: echo {{ args.x }}")}`,
    /^4:15 .*env: \{ VALUE: "\{\{ args.x \}\}" \}/,
  ],
  ["a broken condition", a("run: x\nif: 1 = 2"), /^4:5 .*Compare with ==/],
  ["an unknown function", a("run: x\nif: lenght('a')"), /Did you mean "length"/],
  ["an unclosed template", a("prompt: a {{ b"), /no closing/],
  ["a duration without a unit", a("run: x\ntimeout: 30"), /^4:5 `timeout` must be a duration with a unit/],
  ["a negative retry", a("run: x\nretry: -1"), /`retry` must be at least 0/],
  ["an empty command", a('run: ""'), /`run` must not be empty/],
  ["an empty pattern", a('run: x\nwrites: [a, ""]'), /^4:17 .*empty/],
  ["a pattern outside the workspace", a("run: x\nwrites: ../x"), /^4:5 /],
  ["a bad schema", a("prompt: x\nschema: { type: strnig }"), /Did you mean "string"/],
  ["a missing spec", a("prompt: x\nspec: nope.md"), /^4:11 .*nope.md does not exist/],
  ["a group without a body", a("each: [1]"), /either `do`/],
  ["a problem inside a group", a("each: [1]\ndo: { run: x, neds: 1 }"), /^4:19 Unknown key/],
  ["an unknown node in until", a("repeat: 2\nuntil: nodes.b.output\ndo: { run: x }"), /^4:12 There is no node "b"/],
  ["a workflow that includes itself", a("workflow: flow.yaml"), /include each other/],
  ["a missing argument of a workflow", a("workflow: fix"), /"task" is required/],
  ["a repeated node", "nodes:\n  a: { run: x }\n  a: { run: y }", /^3:3 The key "a" appears twice/],
  ["a repeated node in JSON", '{"nodes": {"a": {"run": "x"}, "a": {"run": "y"}}}', /^1:31 The key "a" appears twice/],
  ["an unquoted template", a("prompt: {{ args.task }}"), /^3:13 .*must be in quotes/],
  ["an unquoted template with more text", a("prompt: {{ args.task }} now"), /^3:.*must be in quotes/],
  ["an unquoted glob", a("run: x\nreads: [*.md]"), /^4:13 .*must be in quotes/],
  ["unquoted braces in a list", a("run: x\nreads: [src/*.{ts,tsx}]"), /^4:.*braces must be in quotes/],
  ["unquoted braces at the start", a("run: x\nreads: {src,lib}/a"), /^4:.*braces must be in quotes/],
  ["an unquoted negation", a("run: x\nif: !args.x"), /^4:.*begins with ! must be in quotes/],
  ["tabs", "nodes:\n\ta: { run: x }", /^2:1 Tabs/],
  ["a tab before a quoted template", 'nodes:\n\ta: { prompt: "Do: {{ run.id }}" }', /^2:1 Tabs/],
  ["a Markdown fence", `\`\`\`yaml\n${a("run: x")}\`\`\``, /^1:1 .*code fence/],
  ["a no-break space", `name:\u00a0x\n${a("run: x")}`, /^1:1 .*no-break space/],
  ["a prompt that a # cuts off", a("prompt: Fix issue #12 today"), /^3:13 .*comment/],
  ["a schema with a broken pattern", a('prompt: x\nschema: { pattern: "(" }'), /^4:15 Invalid regular expression/],
  ["a schema with a loose $ref", a('prompt: x\nschema: { items: { $ref: "#/$defs/x" } }'), /^4:24 .*nothing at/],
  ["two documents", `${a("run: x")}---\n${a("run: x")}`, /several YAML documents/],
  ["an empty file", "", /^1:1 A workflow is a mapping/],
  ["a list of nodes", "nodes:\n  - run: x", /^1:1 `nodes` must be a mapping/],
  ["no nodes", "nodes: {}", /no node here/],
  ["a name that is a path", "nodes:\n  a/b: { run: x }", /cannot name a node/],
])("%s is reported with its place", async (_, text, expected) => {
  expect(await problems(text)).toEqual([expect.stringMatching(expected)]);
});

test("an unknown need after one of the wrong type is reported at its own column", async () => {
  expect(await problems(a("run: x\nneeds: [null, nope]"))).toContainEqual(
    expect.stringMatching(/^4:19 There is no node "nope"/),
  );
});

test("all problems are reported at once, those of an included file under its name", async () => {
  const text = "nodes:\n  a: { run: x, neds: b }\n  b: { workflow: sub/inner.yaml }";
  const error = await compile(text, { "sub/inner.yaml": "nodes:\n  c: { run: x, needs: d }" }).catch((error) => error);
  expect(error.message).toMatch(/flow.yaml:2:16: Unknown key.*\n.*inner.yaml:2:16: There is no node "d"/);
});

test("braces that are a command's own are allowed", async () => {
  await expect(
    compile(a(`run: docker inspect -f '{{.Id}} {{json .Args}}' x | awk '{{print}}'`)),
  ).resolves.toBeDefined();
});

describe("a file as people save it", () => {
  const text = "nodes:\n  a:\n    run: |\n      echo é\n      echo b\n  b: { run: x, needs: [a], writes: [src/x] }\n";
  const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
  test.each([
    ["with a BOM", `\ufeff${text}`],
    ["with CRLF", text.replaceAll("\n", "\r\n")],
    ["in UTF-16", utf16],
    ["in big-endian UTF-16", Buffer.from(utf16).swap16()],
    ["as JSON", JSON.stringify(parse(text), null, "\t")],
    ["with lone strings for lists", text.replace("[a]", "a").replace("[src/x]", ".\\src\\x")],
    ["with anchors", `x-base: &base { run: y, needs: [a] }\n${text.replace("needs: [a]", "<<: *base")}`],
  ])("gives the same graph %s", async (_, variant) => {
    expect((await compile(variant)).workflow.graph).toEqual((await compile(text)).workflow.graph);
  });

  test("keeps numbers as they were typed, where they are text", async () => {
    const [node] = (await compile(a("run: true\nenv: { V: 1.10, N: 007 }"))).workflow.graph.nodes;
    expect(node).toMatchObject({ spec: "true", env: { V: "1.10", N: "007" } });
  });

  test("may use one anchor a thousand times", async () => {
    const nodes = Array.from({ length: 1000 }, (_, index) => `  n${index}: *job\n`).join("");
    expect((await compile(`x-job: &job { run: x }\nnodes:\n${nodes}`)).workflow.graph.nodes).toHaveLength(1000);
  });
});

describe("input past a limit is refused", () => {
  test("runaway aliases", async () => {
    const levels = Array.from({ length: 12 }, (_, n) => `x-${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]\n`);
    expect(await problems(`x-0: &a0 lol\n${levels.join("")}${a("run: x")}`)).toEqual([
      expect.stringMatching(/aliases expand/),
    ]);
  });

  test("200,001 nodes", async () => {
    const nodes = Array.from({ length: 200_001 }, (_, index) => `  n${index}: { run: x }\n`).join("");
    expect(await problems(`nodes:\n${nodes}`)).toEqual(["200002:1 A workflow may have 200,000 nodes at most."]);
  });

  test("a file over 32 MB", async () => {
    await expect(compile(Buffer.alloc(32 * 1024 * 1024 + 1, "#"))).rejects.toMatchObject({ code: "file-too-large" });
  });

  test("values nested without end", async () => {
    expect(await problems(`{"nodes": ${"[".repeat(5000)}${"]".repeat(5000)}}`)).toHaveLength(1);
  });
});

test("a definition changes with the node, its spec and its body, and with nothing else", async () => {
  const { runtime, save, file, root } = await project({ "spec.md": "- one" });
  const definitions = async (text) => {
    save(text);
    const { workflow } = await compileWorkflow(file, runtime.host, { anyAgent: true });
    return workflow.graph.nodes.map((node) => node.definition);
  };
  const text = "nodes:\n  a: { prompt: x, spec: spec.md }\n  b: { each: [1], do: { run: y } }\n";
  const first = await definitions(text);
  const same = async (variant) => (await definitions(variant)).map((hash, index) => hash === first[index]);
  expect(await same(`# note\n${text.replace("prompt: x", "description: d, prompt: x")}`)).toEqual([true, true]);
  expect(await same(text.replace("run: y", "run: z"))).toEqual([true, false]);
  expect(await same(text.replace("prompt: x", "prompt: x, role: planner"))).toEqual([false, true]);
  writeFiles(root, { "spec.md": "- two" });
  expect(await same(text)).toEqual([false, true]);
});

test("the plan gives the order and the most agent calls", async () => {
  const { workflow } = await compile(`nodes:
  last: { needs: [loop, fan], prompt: x, retry: 1 }
  fan: { each: [a, b, c], do: { prompt: x } }
  loop: { needs: fan, repeat: 4, nodes: { w: { prompt: x }, v: { needs: w, run: x } } }`);
  const { order, nodes, maxCalls } = planWorkflow(workflow);
  expect(order).toEqual(["fan", "loop", "last"]);
  expect(nodes.map(({ id }) => id)).toEqual(["fan", "fan/*", "loop", "loop/*/w", "loop/*/v", "last"]);
  expect(maxCalls).toBe(3 + 4 + 2);
});

test("shipped workflows run by name, are copied once, and give way to the project's own", async () => {
  const { runtime, root } = await project({ ".dogged/workflows/fix.yml": "name: mine\nnodes: { a: { run: x } }" });
  const named = async (name) => (await compileWorkflow(name, runtime.host, { anyAgent: true })).workflow;
  expect(planWorkflow(await named("feature")).order).toEqual([
    "explore",
    "plan",
    "design-review",
    "implement",
    "verify",
    "review",
  ]);
  const shipped = await named("research");
  expect(await copyShippedWorkflows(root)).toEqual(
    ["feature", "review", "research"].map((name) => join(root, `.dogged/workflows/${name}.yaml`)),
  );
  expect(await copyShippedWorkflows(root)).toEqual([]);
  expect((await named("research")).graph).toEqual(shipped.graph);
  expect((await named("fix")).name).toBe("mine");
  await expect(named("feture")).rejects.toThrow('Did you mean "feature"');
});

test("the published JSON Schema is current, accepts the shipped workflows and refuses slips", async () => {
  const file = new URL("../workflow.schema.json", import.meta.url);
  const schema = workflowJsonSchema(dagPlugin.nodeKinds);
  if (process.env.UPDATE_SCHEMA) writeFileSync(file, `${JSON.stringify(schema, null, 2)}\n`);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(schema);
  const accepts = (text) => new Validator(schema, "7").validate(parse(text, { merge: true })).valid;
  const copies = await copyShippedWorkflows((await project()).root);
  expect(copies.map((copy) => accepts(readFileSync(copy, "utf8")))).toEqual([true, true, true, true]);
  expect([a("run: x\nneds: a"), a("run: x\nprompt: y"), a("each: [1]\ndo: { promt: x }")].some(accepts)).toBe(false);
});

test("every workflow in the docs is valid", async () => {
  const page = readFileSync(new URL("../../../docs/dags.md", import.meta.url), "utf8");
  const examples = [...page.matchAll(/```yaml\n(.*?)```/gs)].map((match) => match[1]);
  expect(examples).toHaveLength(6);
  for (const example of examples) await compile(example);
});

test.each([
  ["a: { run: x }\n  v: { needs: a, verify: a }", "takes the name of a prompt node"],
  ["a: { prompt: x }\n  v: { verify: a }", "Add a to this node's `needs`"],
  ["a: { prompt: x, check: y }\n  v: { needs: a, verify: a }", "has a `check` of its own"],
  ["a: { prompt: x }\n  v: { needs: a, verify: a, check: 'test {{ nodes.a.output }}' }", "takes no template"],
  ["a: { prompt: x, passes: 2 }", "Add `check`"],
])("what cannot be verified is refused: %s", async (nodes, problem) => {
  await expect(compile(`nodes:\n  ${nodes}\n`)).rejects.toThrow(problem);
});
