import { execFile } from 'node:child_process';
import type { Env } from './processes.ts';

export type Result = { ok: boolean; stdout: string; stderr: string };
export type Run = (file: string, args: string[], options?: { env?: Env; timeout?: number }) => Promise<Result>;

/** Runs a program with no shell. It resolves whatever happens: one that cannot be started is a failure like any other. */
export const run: Run = (file, args, options) =>
  new Promise((resolve) => {
    execFile(file, args, { timeout: 10_000, maxBuffer: 64 << 20, ...options }, (error, stdout, stderr) =>
      resolve({ ok: !error, stdout, stderr: stderr || (error?.message ?? '') }),
    ).stdin?.end();
  });
