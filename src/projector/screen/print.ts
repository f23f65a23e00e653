import type { Core } from './xterm.ts';

/**
 * xterm.js mends halves of wide characters only at the ends of a run of text. While inserting, or with wrapping off,
 * there can be halves in the middle too, and the result would depend on where a chunk happened to end.
 */
export function printEvenly({ _inputHandler: input, coreService: service }: Core): void {
  const print = input.print.bind(input);
  input.print = (codes, start, end) => {
    if (service.decPrivateModes.wraparound && !service.modes.insertMode) print(codes, start, end);
    else for (let at = start; at < end; at++) print(codes, at, at + 1);
  };
}
