import { basename } from 'node:path';
import type { Run } from '../run.ts';

/** Gives a service manager an order, and throws its words if it refuses. */
export async function control(exec: Run, file: string, ...args: string[]): Promise<void> {
  const { ok, stderr } = await exec(file, args);
  if (!ok) throw new Error(`"${[basename(file), ...args].join(' ')}" failed: ${stderr.trim().split('\n')[0]}`);
}
