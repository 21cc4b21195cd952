import type { RerunPlan } from "@dogged/sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CallInput } from "../../server/calls.js";
import { call, useAction, useCall } from "../live/call.js";
import { go } from "../live/route.js";
import { counted, dollars, dotted, whole, words } from "../model/format.js";
import type { View } from "../model/run.js";
import { Button, Pending, Section, Some } from "../parts/basics.js";
import { Dialog } from "../parts/dialog.js";

type Options = Omit<CallInput<"planRerun">, "parent">;
type NodePlan = RerunPlan["nodes"][number];

function whyOf({ reason, path, after, mayReuse }: NodePlan): string {
  if (path !== undefined) return `${path} changed`;
  return after === undefined ? words(reason) : `after ${after}${mayReuse ? ", unless nothing differs" : ""}`;
}

function driftNote({ verdict, node, atRiskFrom }: RerunPlan["drift"][number]): string {
  const notes = {
    accepted: "accepted",
    "missing-output": `deleted, so ${node} makes it again`,
    "amends-output": `amends the work of ${node}`,
    input: `read by ${node}`,
    "in-reset-writes": `written by ${node}`,
    unclaimed: "no node reads or writes it",
  };
  return dotted(notes[verdict], atRiskFrom && `${atRiskFrom} may overwrite it`);
}

function List({ title, tone, rows }: { title: string; tone: string; rows: readonly string[][] }): VNode {
  return (
    <Section title={`${title} (${whole(rows.length)})`}>
      <div class={`pairs ${tone}`}>
        <Some items={rows} first={12}>
          {([name, note]) => (
            <p key={name}>
              <code>{name}</code> <span class="muted">{note}</span>
            </p>
          )}
        </Some>
        {rows.length === 0 && <span class="muted">None</span>}
      </div>
    </Section>
  );
}

/** The nearest request that is not blocked, with all that it would agree to. */
function WayOut({ plan, choose }: { plan: RerunPlan; choose(options: Options): void }): VNode {
  const { all, from, acceptDrift, consent } = plan.suggestion.request;
  const options = { all, from: [...from], acceptDrift: [...acceptDrift], repeatEffects: [...consent] };
  return (
    <div class="notice bad" role="alert">
      {plan.blockers.map(({ code, message }) => (
        <p key={code} class="prose">
          {message}
        </p>
      ))}
      <pre class="hint">{plan.commands[0]}</pre>
      <Button text="Preview that instead" onClick={() => choose(options)} />
    </div>
  );
}

function Plan({ plan }: { plan: RerunPlan }): VNode {
  const { nodes, drift, unchecked, rollback, saved, risk } = plan;
  const rows = (action: NodePlan["action"]): string[][] =>
    nodes.filter((node) => node.action === action).map((node) => [node.id, whyOf(node)]);
  const undone = rollback && [
    ...rollback.restored.map((path) => [path, "undone"]),
    ...rollback.kept.map((path) => [path, "kept, for a later change"]),
  ];
  return (
    <>
      <div class="columns">
        <List title="Reset" tone="busy" rows={rows("reset")} />
        <List title="Reused" tone="good" rows={rows("reuse")} />
      </div>
      {rows("blocked").length > 0 && <List title="Blocked" tone="bad" rows={rows("blocked")} />}
      <List title="Drifted files" tone="warn" rows={drift.map((entry) => [entry.path, driftNote(entry)])} />
      {unchecked && (
        <List
          title="Not checked again"
          tone="warn"
          rows={unchecked.map((path) => [path, "edited since its node's checks passed"])}
        />
      )}
      {undone && <List title="Rolled back" tone="warn" rows={undone} />}
      {plan.ok && (
        <p class="muted">
          {dotted(`Saves ${counted(saved.calls, "agent call")}`, saved.cost > 0 && dollars(saved.cost), `${risk} risk`)}
          <code class="hint">{plan.commands[0]}</code>
        </p>
      )}
    </>
  );
}

function whyNotRerun(plan: RerunPlan | undefined): string | undefined {
  if (!plan) return "There is no plan to start.";
  if (!plan.ok) return "This plan is blocked, for the reason above.";
  return plan.reset.length > 0 ? undefined : "No node has failed or is stale. Choose Everything, or rerun from a node.";
}

/** Starts only the plan that it shows. If the facts have moved since, it is refused and the new plan is shown. */
export function RerunDialog({ view, node, onClose }: { view: View; node?: string; onClose(): void }): VNode {
  const scopes: [string, Options][] = [
    ...(node === undefined ? [] : [[`From ${node}`, { from: [node] }] satisfies [string, Options]]),
    ["What failed or is stale", {}],
    ["Everything", { all: true }],
  ];
  const [scope, setScope] = useState<Options>(scopes[0]?.[1] ?? {});
  const [rollback, setRollback] = useState(false);
  const action = useAction();
  const input = { parent: view.id, ...scope, rollback };
  const { value: plan, error, stale } = useCall("planRerun", input, action.error);
  const start = (): void =>
    action.perform(
      (requestId) => call("rerun", { ...input, requestId, expect: plan?.fingerprint }),
      ({ id }) => go({ run: id }),
    );
  const takeWayOut = (options: Options): void => {
    setScope(options);
    if (plan?.reasons.includes("snapshot-missing")) setRollback(false);
  };
  const title = `Rerun ${view.id}`;
  const whyNot = stale ? "The plan is being worked out." : whyNotRerun(plan);
  return (
    <Dialog title={title} confirm="Start rerun" whyNot={whyNot} action={action} onSubmit={start} onClose={onClose}>
      <div class="buttons choices" role="radiogroup" aria-label="What to reset">
        {scopes.map(([label, options]) => (
          <label key={label} class="choice">
            <input
              type="radio"
              name="scope"
              checked={JSON.stringify(options) === JSON.stringify(scope)}
              onChange={() => setScope(options)}
            />
            {label}
          </label>
        ))}
      </div>
      <label class="choice">
        <input type="checkbox" checked={rollback} onChange={() => setRollback(!rollback)} />
        First undo what the reset nodes changed
      </label>
      <div class="stack" aria-busy={stale}>
        {plan && !plan.ok && <WayOut plan={plan} choose={takeWayOut} />}
        {plan ? <Plan plan={plan} /> : <Pending error={error} />}
      </div>
    </Dialog>
  );
}
