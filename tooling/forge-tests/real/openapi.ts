import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { installPackages, REPOSITORY } from "dogged-test-installer";

/** The description declares these on few operations, and GitHub's guides to the API give them for all. */
const GENERAL_STATUSES = [304, 401, 403, 404, 503];
const BASIC_ERROR = { $ref: "#/components/schemas/basic-error" };

/** Gives a function that lists how an exchange with the stand-in departs from GitHub's published description. */
export function loadDescription() {
  // It unpacks to over 400 MB, which no ordinary install should pay for.
  const directory = join(REPOSITORY, ".cache", "github-openapi");
  installPackages(directory, { "@octokit/openapi": "24.0.0" });
  const text = readFileSync(join(directory, "node_modules/@octokit/openapi/generated/api.github.com.json"), "utf8");
  // OpenAPI 3.0 lets `nullable` stand beside any schema, and Ajv only beside a type.
  const description = JSON.parse(text, (_key, value) => {
    if (value?.nullable !== true) return value;
    const { nullable: _, ...schema } = value;
    return { anyOf: [{ type: "null" }, schema] };
  });
  const resolve = (node) =>
    node?.$ref
      ? node.$ref
          .split("/")
          .slice(1)
          .reduce((at, key) => at[key], description)
      : node;
  const ajv = addFormats(
    new Ajv({ strict: false, logger: false, validateSchema: false, inlineRefs: false, allErrors: true }),
  );
  ajv.addSchema({ components: { schemas: description.components.schemas } }, "github");
  const validators = new Map();

  function against(schema, value, place) {
    const source = JSON.stringify(schema).replaceAll('"#/', '"github#/');
    if (!validators.has(source)) validators.set(source, ajv.compile(JSON.parse(source)));
    const validate = validators.get(source);
    return validate(value) ? [] : [`${place}: ${ajv.errorsText(validate.errors)}`];
  }

  function requestProblems(operation, path, { url, body, headers }) {
    const segments = url.pathname.replace("/api/v3", "").split("/");
    const inPath = path
      .split("/")
      .flatMap((part, index) => (part.startsWith("{") ? [[part.slice(1, -1), segments[index]]] : []));
    const declared = (operation.parameters ?? []).map(resolve);
    const problems = [...inPath, ...url.searchParams].flatMap(([name, value]) => {
      const schema = resolve(declared.find((parameter) => parameter.name === name)?.schema);
      return schema
        ? against(schema, schema.type === "integer" ? Number(value) : value, name)
        : [`${name} is no parameter`];
    });
    const schema = operation.requestBody?.content[headers["content-type"] ?? "application/json"]?.schema;
    if (schema) problems.push(...against({ ...resolve(schema), additionalProperties: false }, body, "request"));
    else if (body) problems.push("it takes no such body");
    return problems;
  }

  function replyProblems(operation, { status, body }) {
    const response = resolve(operation.responses[status]);
    if (!response && !GENERAL_STATUSES.includes(status)) return [`it never gives ${status}`];
    const schema = response?.content?.["application/json"]?.schema ?? (status >= 400 ? BASIC_ERROR : undefined);
    if (schema) return against(schema, body, "reply");
    return body === undefined ? [] : [`${status} has no body`];
  }

  return (exchange) => {
    // GraphQL is not in the description. One case asks for a repository that is not there.
    if (exchange.route === "POST /graphql") return [];
    const route =
      exchange.route ?? exchange.url.pathname.replace(/^\/api\/v3\/repos\/[^/]+\/[^/]+$/, "GET /repos/{owner}/{repo}");
    const [method, path] = route.split(" ");
    const operation = description.paths[path]?.[method.toLowerCase()];
    const problems = operation
      ? [...requestProblems(operation, path, exchange), ...replyProblems(operation, exchange.answer)]
      : ["there is no such operation"];
    return problems.map((problem) => `${route}: ${problem}`);
  };
}
