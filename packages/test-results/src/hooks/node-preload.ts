/** Loaded into every Node process of the command, so it only watches for a runner and then loads that runner's hook. */
export const NODE_PRELOAD: string = String.raw`"use strict";
const Module = require("module");
const EventEmitter = require("events");

function hook(name, subject) {
  try {
    require("./node-runners.cjs")[name](subject);
  } catch (error) {
    try {
      require("fs").appendFileSync(__dirname + "/problems.txt", "The hook for " + name + " failed: " + error + "\n");
    } catch {
      // The folder is gone or read-only. The program must still run.
    }
  }
}

// node:test announces every result on one stream, whichever reporters read it.
const isTestsStream = (emitter) => emitter.constructor && emitter.constructor.name === "TestsStream";
if (/test-isolation[= ]none/.test(process.execArgv.join(" "))) {
  // Here the stream is made before any preload runs.
  const emit = EventEmitter.prototype.emit;
  EventEmitter.prototype.emit = function (event) {
    if (event === "test:enqueue" && isTestsStream(this)) {
      EventEmitter.prototype.emit = emit;
      hook("nodeTest", this);
    }
    return emit.apply(this, arguments);
  };
} else {
  const init = EventEmitter.init;
  EventEmitter.init = function () {
    const result = init.apply(this, arguments);
    if (isTestsStream(this)) hook("nodeTest", this);
    return result;
  };
}

const load = Module.prototype.load;
Module.prototype.load = function (file) {
  const result = load.apply(this, arguments);
  if (/[\\/]mocha[\\/]lib[\\/]mocha\.c?js$/.test(file)) hook("mocha", this);
  else if (/[\\/]@jest[\\/]test-result[\\/]build[\\/]index\.js$/.test(file)) hook("jest", this);
  return result;
};

if (/(^|[\\/])vitest(\.mjs|[\\/]dist[\\/]cli\.m?js)?$/.test(process.argv[1] || "")) hook("vitest");
`;
