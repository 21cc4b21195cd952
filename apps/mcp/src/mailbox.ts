import { type ChatNotice, type Dogged, startChatNotifier } from "@dogged/sdk";

/** A server cannot speak to the model unasked, so notices wait here for their chat's next tool result. */
export interface Mailbox {
  /** Takes the chat's notices, which then count as told. */
  collect(chat: string): Promise<string[]>;
  close(): Promise<void>;
}

/** `announce` is called once for a notice that has to wait. It does not count as telling. */
export function openMailbox(dogged: Dogged, announce: (notice: ChatNotice) => Promise<void>): Mailbox {
  const chats = new Set<string>();
  const announced = new Set<string>();
  const collectors = new Set<{ chat: string; texts: string[] }>();
  const notifier = startChatNotifier({
    dogged,
    serves: (chat) => chats.has(chat),
    async deliver(notice): Promise<boolean> {
      const collector = [...collectors].find(({ chat }) => chat === notice.chat);
      collector?.texts.push(notice.text);
      if (!collector && !announced.has(notice.key)) await announce(notice);
      announced.add(notice.key);
      return collector !== undefined;
    },
  });
  return {
    async collect(chat): Promise<string[]> {
      const collector = { chat, texts: [] };
      chats.add(chat);
      collectors.add(collector);
      await notifier.check();
      collectors.delete(collector);
      return collector.texts;
    },
    close: () => notifier.close(),
  };
}
