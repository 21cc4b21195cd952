import type { Host } from "@dogged/core";
import { findDestination, noForgeError } from "./destination.js";
import { connect } from "./forges.js";

interface IssueTask {
  readonly id: string;
  readonly title: string;
  readonly text: string;
  readonly closes: number;
}

/** A backlog's source: the forge's open issues with one label. Anyone can write an issue, so none brings a check. */
export const issueSource = {
  name: "issues",
  async read(label: string, host: Host): Promise<{ title: string; tasks: IssueTask[] }> {
    const destination = await findDestination(host);
    if (!destination.forge) throw noForgeError(destination, "A list of issues");
    const issues = await (await connect(host, destination.forge)).issues(label);
    const tasks = issues.map(({ number, title, body }) => ({ id: String(number), title, text: body, closes: number }));
    return { title: `Issues labelled ${label}`, tasks };
  },
} as const;
