import { NODE_RECORDER } from "./node-recorder.js";

const NODE_TEST = `
exports.nodeTest = (stream) => {
  const run = begin("node:test");
  if (!run) return;
  const cwd = process.cwd();
  const path = [];
  const printed = new Map();
  const on = (event, listener) => require("events").prototype.on.call(stream, event, guarded(listener));
  const fileOf = ({ file }) => file && (file.startsWith("file:") ? require("url").fileURLToPath(file) : resolve(cwd, file));
  function finish(test, failed) {
    const { error, type } = test.details || {};
    const file = fileOf(test);
    const isFile = test.nesting === 0 && resolve(cwd, test.name) === file;
    const inherited = failed && error.failureType === "subtestsFailed";
    const skipped = [test.skip, test.todo].some((mark) => mark !== undefined && mark !== false);
    const cancelled = failed && !isFile && error.failureType === "cancelledByParent";
    const status = skipped || cancelled ? "skipped" : failed ? "failed" : test.expectFailure ? "expected-failure" : "passed";
    if ((type === "suite" && status !== "failed") || (inherited && (type === "suite" || isFile))) return;
    const entry = { names: isFile ? [] : [...path.slice(0, test.nesting), test.name], file, status };
    if (isFile || type === "suite") entry.whole = true;
    if (status === "failed") {
      Object.assign(entry, { line: isFile ? undefined : test.line, inherited }, failure(error.cause ?? error));
      if (isFile && printed.has(file)) entry.message = entry.stack = printed.get(file);
    }
    run.write(entry);
  }
  on("test:start", (test) => path.splice(test.nesting, Infinity, test.name));
  on("test:stderr", (output) => printed.set(fileOf(output), ((printed.get(fileOf(output)) || "") + output.message).slice(-4000)));
  on("test:pass", (test) => finish(test, false));
  on("test:fail", (test) => finish(test, true));
  on("end", run.end);
};
`;

const MOCHA = `
exports.mocha = (module) => {
  const { prototype } = module.exports;
  const { loadFilesAsync, run: runTests } = prototype;
  const runs = new WeakMap();
  const runOf = (mocha) => runs.get(mocha) || runs.set(mocha, begin("mocha")).get(mocha);
  const end = (mocha) => {
    runs.get(mocha).end();
    runs.delete(mocha);
  };
  const listen = guarded((mocha, runner) => {
    const run = runs.get(mocha);
    // A test can pass and then fail, as when it calls done() twice.
    const ids = new Map();
    const record = (status) => guarded((test, error) => {
      if (!ids.has(test)) ids.set(test, String(ids.size));
      const file = test.file || (test.parent && test.parent.file) || undefined;
      const whole = status === "failed" && test.type !== "test";
      const said = status === "failed" ? failure(error) : {};
      run.write({ id: ids.get(test), names: test.titlePath(), file: file && resolve(file), status, whole, ...said });
    });
    runner.on("pass", record("passed")).on("fail", record("failed")).on("pending", record("skipped"));
    runner.once("end", guarded(() => end(mocha)));
  });
  if (loadFilesAsync) {
    prototype.loadFilesAsync = async function (...values) {
      const run = runOf(this);
      let file;
      guarded(() => this.suite.on("pre-require", (_, name) => (file = name)))();
      try {
        return await loadFilesAsync.apply(this, values);
      } catch (error) {
        if (run) guarded(() => run.write({ names: [], file, status: "failed", whole: true, ...failure(error) }))();
        throw error;
      }
    };
  }
  prototype.run = function (...values) {
    const run = runOf(this);
    const runner = runTests.apply(this, values);
    if (run) listen(this, runner);
    return runner;
  };
};
`;

const JEST = String.raw`
exports.jest = (module) => {
  const original = module.exports;
  let run;
  const record = guarded((result) => {
    const file = result.testFilePath;
    for (const test of result.testResults) {
      const passed = test.failing ? "expected-failure" : "passed";
      const status = test.status === "passed" ? passed : test.status === "failed" ? "failed" : "skipped";
      const stack = status === "failed" ? test.failureMessages.join("\n") : undefined;
      const message = stack && stack.split(/\n +at /)[0].slice(0, 4000);
      run.write({ names: [...test.ancestorTitles, test.title], file, status, message, stack: stack && stack.slice(-8000) });
    }
    if (result.testExecError) {
      const { stack } = failure(result.testExecError);
      const message = result.testExecError.message || stack || result.failureMessage || "";
      run.write({ names: [], file, status: "failed", whole: true, message: message.slice(0, 4000), stack });
    }
  });
  // The main process adds each file's results to a total, whichever reporters are set.
  module.exports = Object.defineProperties({}, {
    ...Object.getOwnPropertyDescriptors(original),
    makeEmptyAggregatedTestResult: { enumerable: true, value() {
      run = run || begin("jest");
      return original.makeEmptyAggregatedTestResult();
    } },
    addResult: { enumerable: true, value(total, result) {
      if (run) record(result);
      return original.addResult(total, result);
    } },
  });
};
`;

// A reporter named on the command line would replace those of the config, so the hook listens where all are called.
const VITEST = String.raw`
function expose(url, loaded) {
  if (loaded.format !== "module" || !/\/vitest\/dist\/(chunks|vendor)\/(cli-api|node)\b/.test(url)) return loaded;
  const source = typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source);
  if (!source.includes("\nclass Vitest {")) return loaded;
  return { ...loaded, source: source + "\n;globalThis[Symbol.for('" + MARKER + "')]?.(Vitest);\n" };
}

function recordVitest(vitest, run) {
  const said = (error) => ({ ...failure(error), frames: (error.stacks || []).map(({ file, line }) => ({ file, line })) });
  function visit(task, names, file) {
    const { state, errors = [] } = task.result || {};
    const failed = state === "fail" && errors.length > 0 ? said(errors[errors.length > 1 && task.result.retryCount ? errors.length - 1 : 0]) : {};
    if (task.tasks) {
      if (state === "fail" && errors.length > 0) run.write({ names, file, status: "failed", whole: true, ...failed });
      for (const child of task.tasks) visit(child, [...names, child.name], file);
      return;
    }
    const status = { pass: task.fails ? "expected-failure" : "passed", fail: "failed", skip: "skipped", todo: "skipped" }[state || task.mode];
    if (status && !(task.meta && task.meta.benchmark)) run.write({ names, file, status, ...failed });
  }
  for (const file of vitest.state.getFiles()) visit(file, [], file.filepath);
  if (vitest.config.dangerouslyIgnoreUnhandledErrors) return;
  for (const error of vitest.state.getUnhandledErrors()) {
    run.write({ names: ["Unhandled error"], file: error.VITEST_TEST_PATH, status: "failed", whole: true, ...said(error) });
  }
}

exports.vitest = () => {
  if (!isMainThread || process.env[MARKER]) return;
  const Module = require("module");
  let hooks;
  globalThis[Symbol.for(MARKER)] = guarded(({ prototype }) => {
    if (hooks) hooks.deregister();
    const { report } = prototype;
    const finishers = new WeakMap();
    const observe = guarded((vitest, event) => {
      const run = event === "onInit" && begin("vitest");
      if (run) {
        const finish = guarded(() => finishers.delete(vitest) && recordVitest(vitest, run));
        finishers.set(vitest, finish);
        process.once("exit", finish);
      } else if ((event === "onFinished" || event === "onTestRunEnd") && finishers.has(vitest)) finishers.get(vitest)();
    });
    prototype.report = function (event) {
      observe(this, event);
      return report.apply(this, arguments);
    };
  });
  if (Module.registerHooks) hooks = Module.registerHooks({ load: (url, context, next) => expose(url, next(url, context)) });
  else {
    const load = "export const load = async (url, context, next) => expose(url, await next(url, context));";
    Module.register("data:text/javascript," + encodeURIComponent("const MARKER = " + stringify(MARKER) + ";" + expose + load));
  }
};
`;

/** The hooks of the runners that Node runs. The preload asks for one when it sees its runner. */
export function nodeRunners(settings: string): string {
  const head = `"use strict";\nconst settings = ${settings};\nconst MARKER = settings.marker;\n`;
  return [head, NODE_RECORDER, NODE_TEST, MOCHA, JEST, VITEST].join("");
}
