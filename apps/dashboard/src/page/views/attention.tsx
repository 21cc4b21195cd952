import type { Question } from "@dogged/sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call, useAction } from "../live/call.js";
import { hrefOf } from "../live/route.js";
import { withLocalTimes } from "../model/format.js";
import type { View } from "../model/run.js";
import { isFinal, toneOf } from "../model/status.js";
import { Button, Problem, Some, Text } from "../parts/basics.js";
import { ExpiredApprovals } from "./approvals.js";

function Asked({ id, question: { node, body } }: { id: string; question: Question }): VNode {
  const [answer, setAnswer] = useState("");
  const action = useAction();
  const send = (event: Event): void => {
    event.preventDefault();
    action.perform((requestId) => call("send", { id, requestId, node, text: answer }));
  };
  return (
    <form class="notice warn ask" aria-label={`Question ${node ?? ""}`.trim()} onSubmit={send}>
      <div>
        <h2>{node === undefined ? "A question for you" : `${node} has a question for you`}</h2>
        <Text text={body} />
      </div>
      <div class="buttons answer">
        <input
          aria-label="Answer"
          placeholder="Your answer"
          required
          onInput={(event) => setAnswer(event.currentTarget.value)}
        />
        <Button text="Answer" type="submit" class="primary" disabled={action.busy} />
      </div>
      <Problem error={action.error} />
    </form>
  );
}

/** Why a run stands still, and what it asks of a person. */
export function Attention({ view }: { view: View }): VNode {
  const { id, status, message, hint, child } = view;
  const { approvals, questions } = view.overview;
  const isExplained = approvals.length + questions.length > 0 && /^(awaiting-approval|blocked)$/.test(status);
  return (
    <>
      {message && !isFinal(status) && !isExplained && (
        <div class={`notice ${toneOf(status)}`}>
          <Text text={withLocalTimes(message)} />
          {hint && !child && status !== "failed" && <pre class="hint">{hint}</pre>}
        </div>
      )}
      {child && (
        <p class="notice idle">
          It was {view.followedUp ? "followed up in" : "rerun as"} <a href={hrefOf({ run: child })}>{child}</a>.
        </p>
      )}
      <ExpiredApprovals view={view} />
      <Some items={questions} first={3}>
        {(question) => <Asked key={`${question.node} ${question.body}`} id={id} question={question} />}
      </Some>
    </>
  );
}
