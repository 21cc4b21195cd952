import type { AgentDriver, AgentReader } from "@dogged/core";
import { describe, expect, test } from "vitest";
import { driverConformance } from "../../src/conformance/index.js";
import { builtInDrivers, piDriver } from "../../src/index.js";
import { RECORDINGS } from "./recordings.js";

const homeFiles = { ".gemini/settings.json": '{"security":{"auth":{"selectedType":"oauth-personal"}}}' };

for (const driver of builtInDrivers) {
  describe(driver.name, () => {
    for (const { name, run } of driverConformance({ driver, homeFiles, recordings: RECORDINGS[driver.name] ?? [] }))
      test(name, run);
  });
}

describe("the suite fails a driver that", () => {
  const reading = (change: (reader: AgentReader) => Partial<AgentReader>): Partial<AgentDriver> => ({
    reader(request, context) {
      const reader = piDriver.reader(request, context);
      return { ...reader, ...change(reader) };
    },
  });
  const launching = (more: (prompt: string) => string): Partial<AgentDriver> => ({
    async launch(request, context) {
      const launch = await piDriver.launch(request, context);
      return { ...launch, args: [...launch.args, more(request.prompt)] };
    },
  });

  test.each<[string, RegExp, Partial<AgentDriver>]>([
    ["puts the prompt in an argument", /prompt that is too long/, launching((prompt) => prompt)],
    ["turns the sandbox off", /sandbox on/, launching(() => "--dangerously-skip-permissions")],
    ["never misses its program", /is missing/, { unavailable: async () => undefined }],
    [
      "throws on a broken line",
      /damaged/,
      reading((reader) => ({ read: (line) => JSON.parse(line) && reader.read(line) })),
    ],
    [
      "counts usage twice",
      /reads shell/,
      reading((reader) => ({ read: (line) => reader.read(line).flatMap((e) => (e.type === "usage" ? [e, e] : [e])) })),
    ],
    [
      "trusts the exit code",
      /silence/,
      reading((reader) => ({
        finish: (exit) => ({ ...reader.finish(exit), ...(exit.code === 0 && { outcome: "ok" }) }),
      })),
    ],
    [
      "promises events that it lacks",
      /capabilities/,
      reading((reader) => ({ read: (line) => reader.read(line).filter((e) => e.type === "text") })),
    ],
  ])("%s", async (_, rule, flaw) => {
    const cases = driverConformance({ driver: { ...piDriver, ...flaw }, recordings: RECORDINGS.pi ?? [] });
    const broken = cases.find(({ name }) => rule.test(name));
    await expect(broken?.run()).rejects.toThrow();
  });
});
