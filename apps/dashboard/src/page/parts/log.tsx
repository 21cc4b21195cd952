import type { LogEntry } from "@dogged/sdk";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clockTime, whole, withLocalTimes } from "../model/format.js";
import { Button, Fold, Text } from "./basics.js";

const PAGE = 300;

/** It names its step if the entry `before` is of another. */
function Entry({ entry: { type, text, at, step }, before }: { entry: LogEntry; before: LogEntry | undefined }): VNode {
  if (type === "host") {
    return (
      <div class="entry host">
        {at && <time dateTime={at}>{clockTime(at)}</time>}
        <Text text={withLocalTimes(text)} />
      </div>
    );
  }
  // An agent's words are set off, so that they cannot pass for the host's.
  return (
    <div class={`entry said ${type}`}>
      {before && before.step !== step && type !== "prompt" && <small>{step}</small>}
      {type === "prompt" ? (
        <Fold title={`Prompt of ${step}`}>
          <Text text={text} code />
        </Fold>
      ) : (
        <Text text={text} code={type !== "text"} tail />
      )}
    </div>
  );
}

/** The latest entries. It keeps to the end unless the reader has scrolled away from it. */
export function Log({ entries }: { entries: readonly LogEntry[] }): VNode {
  const ref = useRef<HTMLDivElement>(null);
  /** The first entry shown, while the reader is away from the end. */
  const [held, setHeld] = useState<number | undefined>(undefined);
  const start = held ?? Math.max(0, entries.length - PAGE);
  useLayoutEffect(() => {
    if (held === undefined) ref.current?.scrollTo({ top: ref.current.scrollHeight });
  }, [entries, held]);
  const showEarlier = (): void => setHeld(Math.max(0, start - PAGE));
  const onScroll = (): void => {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = ref.current ?? {};
    setHeld(scrollHeight - scrollTop - clientHeight < 24 ? undefined : start);
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
    <div class="log" role="log" aria-label="Transcript" tabIndex={0} ref={ref} onScroll={onScroll}>
      {start > 0 && <Button text={`Show earlier (${whole(start)} left)`} class="more" onClick={showEarlier} />}
      {entries.slice(start).map((entry, index) => (
        <Entry key={start + index} entry={entry} before={entries[start + index - 1]} />
      ))}
      {held !== undefined && <Button text="Go to the end" class="follow" onClick={() => setHeld(undefined)} />}
    </div>
  );
}
