import { expect, test } from "vitest";
import { fleetOf } from "../src/cluster.js";

const START = { DOGGED_TASK_QUEUE: "linux", TEMPORAL_ADDRESS: "one:7233", TEMPORAL_NAMESPACE: "team" };

test("a run remembers where its steps go, and no key", () => {
  expect(fleetOf({ ...START, TEMPORAL_API_KEY: "secret", DOGGED_GIT_REMOTE: "" })).toEqual(START);
  expect(fleetOf({}, START)).toEqual(START);
});

test("a variable that is set now wins, and a new server takes nothing from the old one", () => {
  expect(fleetOf({ DOGGED_TASK_QUEUE: "mac" }, START)).toEqual({ ...START, DOGGED_TASK_QUEUE: "mac" });
  expect(fleetOf({ TEMPORAL_PROFILE: "cloud" }, START)).toEqual({
    DOGGED_TASK_QUEUE: "linux",
    TEMPORAL_PROFILE: "cloud",
  });
});
