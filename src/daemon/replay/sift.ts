import type { Row } from '../../projector/screen/row.ts';

/** A stored page is a checksum and a MessagePack array of 256 strings, whose own header has three bytes. */
const FIRST_ROW = 4 + 3;
const [STR_8, STR_16, STR_32] = [0xd9, 0xda, 0xdb];
const CONTINUES = '+'.charCodeAt(0);

/**
 * The rows of a stored page, for a search. Decoding them is most of its cost, so a row that is a whole line, and whose
 * bytes `sieve` does not match, is given as a blank one. `sieve` must have the `g` flag.
 */
export function sift(record: Buffer, sieve: RegExp): Row[] {
  const bytes = record.toString('latin1');
  const rows: Row[] = [];
  let [match, from, to, wanted] = [-1, 0, FIRST_ROW, false];
  while (to < record.length) {
    const type = record[to] as number;
    const lengthBytes = type === STR_8 ? 1 : type === STR_16 ? 2 : type === STR_32 ? 4 : 0;
    const start = to + 1 + lengthBytes;
    const end = start + (lengthBytes ? record.readUIntBE(to + 1, lengthBytes) : type & 0x1f);
    const continues = record[start] === CONTINUES;
    // The row before is settled only now that it is known whether it wraps.
    if (from) rows.push(wanted || continues ? record.toString('utf8', from, to) : ' ');
    if (match < start) {
      sieve.lastIndex = start;
      match = sieve.exec(bytes)?.index ?? record.length;
    }
    wanted = continues || match < end;
    from = start;
    to = end;
  }
  rows.push(record.toString('utf8', from, to));
  return rows;
}
