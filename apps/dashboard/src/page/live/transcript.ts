import type { ErrorData } from "@dogged/errors";
import type { LogEntry } from "@dogged/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Run } from "../model/run.js";
import { isActive } from "../model/status.js";
import { joinEntries } from "../model/transcript.js";
import { subscribe } from "./stream.js";

export interface Transcript {
  readonly entries: readonly LogEntry[];
  readonly ended: boolean;
  readonly error?: ErrorData | undefined;
}

/**
 * An agent's words are not in the journal, so each connection reads them from the start and replaces what was there.
 * The stream ends with the runner, and is read again when the run goes on. Give the component a key for each `step`.
 */
export function useTranscript({ view }: Run, step?: string): Transcript {
  const [transcript, setTranscript] = useState<Transcript>({ entries: [], ended: false });
  const [reading, setReading] = useState(0);
  const readAt = useRef("");
  const query = { id: view.id, ...(step && { step }) };
  // An agent that has outlived its runner adds to the run's time for as long as it works.
  const version = `${isActive(view.status)} ${view.updatedAt} ${view.status === "interrupted" && view.timeMs}`;
  useEffect(() => {
    readAt.current = version;
    return subscribe<LogEntry>("logs", query, {
      items: (items, fresh) =>
        setTranscript(({ entries }) => ({ entries: joinEntries(fresh ? [] : entries, items), ended: false })),
      ended: (error) => setTranscript(({ entries }) => ({ entries, ended: true, error })),
    });
  }, [reading]);
  useEffect(() => {
    if (!transcript.ended || readAt.current === version) return;
    setTranscript(({ entries }) => ({ entries, ended: false }));
    setReading(reading + 1);
  }, [transcript.ended, version]);
  return transcript;
}
