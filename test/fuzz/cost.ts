import { expect } from 'vitest';

/** Inputs are sized so that linear work takes a small part of this, and quadratic work many times it. */
const BUDGET_MS = 1500;

/** Counts processor time, which other work on the machine does not stretch. */
export function expectCheap(work: () => unknown): void {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  expect((user + system) / 1000).toBeLessThan(BUDGET_MS);
}

/** `unit` over and over, to about this many characters. */
export const filled = (unit: string, length: number): string => unit.repeat(Math.ceil(length / unit.length));
