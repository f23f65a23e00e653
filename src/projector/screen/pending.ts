const ESC = 0x1b;
/** A sequence longer than this, such as an image, is remembered by its start alone. */
const MAX_PENDING_BYTES = 16 << 10;

export function concat(a: Uint8Array, b: Uint8Array): Uint8Array {
  if (!a.length) return b;
  const both = new Uint8Array(a.length + b.length);
  both.set(a);
  both.set(b, a.length);
  return both;
}

/** The length of `bytes` without a UTF-8 character that is cut off at its end. */
export function wholeLength(bytes: Uint8Array): number {
  for (let back = 1; back <= 3 && back <= bytes.length; back++) {
    const byte = bytes[bytes.length - back] as number;
    if (byte < 0x80) break;
    const length = byte >= 0xf8 ? 0 : Math.clz32(~(byte << 24));
    if (byte >= 0xc0) return length > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

/**
 * The sequence that a parser is in the middle of, given what it was in before `bytes`. Any ESC or C1 control starts
 * afresh. The C0 controls inside are left out: they have already acted.
 */
export function openSequence(before: Uint8Array, bytes: Uint8Array): Uint8Array {
  let start = bytes.length - 1;
  const isC1 = (at: number) => bytes[at] === 0xc2 && ((bytes[at + 1] ?? 0) & 0xe0) === 0x80;
  while (start >= 0 && bytes[start] !== ESC && !isC1(start)) start--;
  const rest = bytes.subarray(Math.max(start, 0)).filter((byte) => byte >= 0x20 || byte === ESC);
  return (start < 0 ? concat(before, rest) : rest).slice(0, MAX_PENDING_BYTES);
}
