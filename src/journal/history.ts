import type { PastConversation } from './events.ts';
import { ARCHIVE, CONTROL } from './keys.ts';
import type { Reader } from './reader.ts';

/** The conversations that have left the manifest. */
export async function readArchive(reader: Reader): Promise<PastConversation[]> {
  const conversations: PastConversation[] = [];
  for await (const event of reader.events(ARCHIVE)) {
    if (event.type === 'history.archived') conversations.push(...event.conversations);
  }
  return conversations;
}

/** The sequence number of the last control event at or before a time. */
export async function seqAt(reader: Reader, time: number, trimmed: number): Promise<number> {
  let seq = 0;
  for await (const event of reader.events(CONTROL, trimmed)) if (event.time <= time) seq = event.seq;
  return seq;
}
