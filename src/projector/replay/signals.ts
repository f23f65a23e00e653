/** What a pane's output tells the daemon, found without emulating it. Text here is bytes, one a character. */

import { cutAtLines } from './plain-lines.ts';

/** An OSC sequence: a title (0 and 2), an agent's status (7501) or a report from Sarkos's own hooks (7750). */
export type Signal = { code: number; text: string };

/** Everything that a terminal may have to answer. It errs towards finding too much. */
export const QUERY = /\x1b(?:\[(?:[?>=]?[0-9;]*(?:[cnt]|\$p)|>[0-9]*q|\?u)|][0-9;]+\?|P[$+]q[^\x07\x18\x1a\x1b]*\x1b)/;

const OSC = /\x1b](0|2|7501|7750);([^\x07\x18\x1a\x1b]{0,8192})(?:\x07|\x1b\\)/g;
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|[\]P][^\x07\x18\x1a\x1b]*\x1b?)?$/;
const MAX_CARRIED = 8300;
/** Of a burst of signals in one chunk, only the last ones count. */
const MAX_SIGNALS = 64;

type Scanned = { signals: Signal[]; asks: boolean; carry: string };

/** Scans a chunk, but for its plain lines: unless they are inside a sequence, they hold nothing to find. */
export function scanBytes(carry: string, chunk: Uint8Array): Scanned {
  const { head, body, tail, lines } = cutAtLines(chunk);
  const first = scan(carry, head.toString('latin1'));
  const between = lines >= 0 && !first.carry ? '' : body.toString('latin1');
  const last = scan(first.carry, between + tail.toString('latin1'));
  return { signals: [...first.signals, ...last.signals], asks: first.asks || last.asks, carry: last.carry };
}

/** Scans a chunk. `carry` is the unfinished sequence that the scan of the chunk before returned. */
export function scan(carry: string, chunk: string): Scanned {
  const text = carry + chunk;
  if (!text.includes('\x1b')) return { signals: [], asks: false, carry: '' };
  const tail = text.slice(-MAX_CARRIED);
  const from = Math.max(0, tail.lastIndexOf('\x1b', tail.lastIndexOf('\x1b') - 1));
  const signals = [...text.matchAll(OSC)].slice(-MAX_SIGNALS).map(([, code, body = '']) => ({
    code: Number(code),
    text: Buffer.from(body, 'latin1').toString(),
  }));
  // Copied, because a slice would keep the whole chunk alive.
  const unfinished = Buffer.from(UNFINISHED.exec(tail.slice(from))?.[0] ?? '', 'latin1').toString('latin1');
  return { signals, asks: QUERY.test(text), carry: unfinished };
}
