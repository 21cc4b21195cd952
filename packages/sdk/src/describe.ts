import {
  describeFileReport,
  formatDuration,
  type Host,
  isRunEvent,
  type JournalEvent,
  kindEventsOf,
  listed,
  type RunEvent,
} from "@dogged/core";

function describeRunEvent(event: RunEvent, at: number): string | undefined {
  switch (event.type) {
    case "run.created":
      return `${event.kind} ${event.id}: ${event.title}`;
    case "run.resumed":
      return "resumed";
    case "run.extended":
      return event.news;
    case "run.held":
      return `usage limit: ${event.agent.replace(/\/$/, "")} gets no call before ${new Date(event.until).toISOString()}`;
    case "run.queued":
      return event.why ? `waiting for the workspace: ${event.why}` : "the workspace is free";
    case "run.told":
      return `${event.by}: ${event.text}`;
    case "run.isolated":
      return event.removed === undefined ? `worktree: ${event.directory}` : undefined;
    case "run.settled":
      return event.kept.length > 0 ? `kept as they are: ${listed(event.kept, 20)}` : undefined;
    case "step.changed":
      return event.child
        ? undefined
        : describeFileReport(event.step, { ...event, undone: event.told ? undefined : event.undone });
    case "step.finished":
      return event.progress && `${event.step}: ${event.progress}`;
    case "step.waiting":
      return event.until === undefined || event.for
        ? undefined
        : `waiting ${formatDuration(Math.max(0, event.until - at))}`;
    case "command.applied":
      return ["pause", "cancel", "supersede"].includes(event.command.type) && !event.command.toAsk
        ? `${event.command.type} requested`
        : undefined;
    default:
      return undefined;
  }
}

/** What to tell a person about a journal event, as lines. How the run stopped is left to its view. */
export function describeEvent(host: Host, run: { id: string; kind: string }, event: JournalEvent): string[] {
  const kind = host.registry.runKind(run.kind);
  const texts = [
    isRunEvent(event) ? describeRunEvent(event, event.at) : undefined,
    ...kindEventsOf(event).map((own) => kind.describe?.(own, run.id)),
  ];
  return texts.flatMap((text) => (text ? host.redact(text).split("\n") : []));
}
