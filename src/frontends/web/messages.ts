// What a page and its server say to each other: the daemon's protocol, one message to a WebSocket message, and these.
import type { UsageRow } from '../../usage/survey.ts';
import type { Trace } from '../../usage/trace.ts';

export const MAX_MESSAGE_BYTES = 4 << 20;
/** A page sends `took` each time it has handled this much. The daemon is not read while it is several times behind. */
export const RECEIPT_BYTES = 64 << 10;
export const PROOF_HEADER = 'sarkos-proof';

/** Subscriptions that the server answers itself, from the agents' transcripts. */
export type OwnItems = { usage: { rows: UsageRow[]; problems: string[] }; trace: Trace };

/** What the server adds to the daemon's hello. */
export type Greeting = { home: string; keys: Record<string, string | string[]> };
