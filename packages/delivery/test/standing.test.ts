import { describe, expect, test } from "vitest";
import { checkKey, commentKey, conflictKey, requestsAmong, standingOf } from "../src/follow-up/standing.js";
import { markOf } from "../src/remote/wording.js";

const check = (state, id = "1") => ({ id, name: "ci", state });
const comment = (id, author, body, more = {}) => ({ id, author, body, kind: "comment", createdAt: "", ...more });
const look = ({ checks = [check("passed")], comments = [], isBehind = false, ...shown } = {}) => ({
  ...{ checks, comments, isBehind },
  pullRequest: { state: "open", headCommit: "head", conflicts: false, ...shown },
});

describe("a pull request's standing", () => {
  test.each([
    ["green", {}],
    ["merged", { state: "merged", checks: [check("failed")] }],
    ["merged-earlier", { state: "merged", isBehind: true }],
    ["closed", { state: "closed", isBehind: true }],
  ])("ends as %s", (ending, given) => expect(standingOf(look(given), [])).toEqual({ type: "ended", ending }));

  test.each([
    ["a first check", { checks: [] }, []],
    ["the checks", { checks: [check("passed"), check("pending", "2")] }, []],
    ["the forge to show the last push", { isBehind: true }, []],
    ["the forge to look for conflicts", { conflicts: undefined }, []],
    ["a failed check to run again", { checks: [check("failed")] }, [checkKey("head", { id: "1" })]],
    ["a conflict to be resolved", { conflicts: true }, [conflictKey("head")]],
  ])("is not green while it waits for %s", (what, given, answered) =>
    expect(standingOf(look(given), answered)).toEqual({ type: "waiting", for: what }),
  );

  test("asks for all that has no answer on this commit", () => {
    const [checks, comments] = [[check("failed")], [comment("1", "ann", "Old."), comment("2", "ann", "New.")]];
    const answered = [checkKey("earlier", checks[0]), conflictKey("earlier"), commentKey(comments[0])];
    const asking = { type: "asking", checks, comments: [comments[1]], conflicts: true };
    expect(standingOf(look({ checks, comments, conflicts: true }), answered)).toEqual(asking);
  });
});

describe("the requests among comments", () => {
  const ids = (all, user = "me") => requestsAmong(all, "r", user).map(({ id }) => id);
  const reply = (run) => `${markOf(run, "round 1")}\n\nDone.`;

  test("leave out approvals, empty text and the run's replies, but not what its user writes by hand", () => {
    const approval = comment("a", "ann", "Fine.", { verdict: "approved" });
    expect(
      ids([approval, comment("b", "ann", " "), comment("c", "me", "Mine."), comment("d", "me", reply("r"))]),
    ).toEqual(["c"]);
  });

  test("hold a request for changes until its own author approves", () => {
    const [asked, approved] = [{ verdict: "changes-requested" }, { verdict: "approved" }];
    expect(
      ids([comment("a", "ann", "", asked), comment("b", "bob", "", asked), comment("c", "bob", "", approved)]),
    ).toEqual(["a"]);
  });

  test("begin after another run's reply, which nobody else can pass for", () => {
    const around = (author) => [
      comment("a", "ann", "Old."),
      comment("x", author, reply("r2")),
      comment("b", "ann", "New."),
    ];
    expect([ids(around("me")), ids(around("actions[bot]"), "")]).toEqual([["b"], ["b"]]);
    expect(ids(around("stranger"))).toContain("a");
    expect(ids(around("stranger"), "")).toContain("a");
  });
});
