/** A key range: every key in it is this prefix and a number. docs/format.md describes them. */
export type Range = string;

export const CONTROL: Range = 'c/';
export const ARCHIVE: Range = 'a/';
export const MANIFESTS: Range = 'm/';
export const streamOf = (pane: string): Range => `o/${pane}/`;
export const checkpointsOf = (pane: string): Range => `k/${pane}/`;
export const pagesOf = (pane: string): Range => `h/${pane}/`;

/** Under this prefix, each range of events has the sequence number of its last event. */
export const TAILS = 't/';

const DIGITS = 12;
export const keyOf = (range: Range, n: number): string => range + String(n).padStart(DIGITS, '0');
export const numberOf = (key: string): number => Number(key.slice(-DIGITS));
export const rangeOf = (key: string): Range => key.slice(0, -DIGITS);
export const paneOf = (range: Range): string => range.split('/')[1] ?? '';

export type Bounds = { gte: string; lt: string };
export const within = (prefix: string): Bounds => ({ gte: prefix, lt: `${prefix}~` });
export const between = (range: Range, from: number, before?: number): Bounds => ({
  gte: keyOf(range, from),
  lt: before === undefined ? `${range}~` : keyOf(range, before),
});

/** Whether a key or range is one of those that the second store also holds. */
export const isPrecious = (key: string): boolean => /^(t\/)?[cam]\//.test(key);
