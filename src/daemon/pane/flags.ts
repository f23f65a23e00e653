import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessAbsent } from '../../platform/files.ts';
import type { Paths } from '../../platform/paths.ts';

/** What a shell's hook looks for at each prompt: run the launch hook, go to the pane's folder, or read the session. */
export type Flag = 'launch' | 'cd' | 'session';

/** A pane's flags are empty files, so that a shell can test one without starting a process, even on a full disk. */
export class Flags {
  constructor(
    private readonly run: string,
    private readonly pane: string,
  ) {}

  raise(flag: Flag): void {
    writeFileSync(this.pathOf(flag), '');
  }

  isUp(flag: Flag): boolean {
    return existsSync(this.pathOf(flag));
  }

  /** Also removes the agent's side file. */
  clear(): void {
    for (const name of ['launch', 'cd', 'session', 'agent']) rmSync(this.pathOf(name), { force: true });
  }

  private pathOf(name: string): string {
    return join(this.run, `${this.pane}.${name}`);
  }
}

/** Removes one pane's flags and side files, or all that the last daemon left. */
export function clearRunFolder({ run }: Paths, pane?: string): void {
  const isWanted = (name: string) => (pane ? name.startsWith(`${pane}.`) : /^p\d+\./.test(name));
  for (const name of unlessAbsent(() => readdirSync(run)) ?? [])
    if (isWanted(name)) rmSync(join(run, name), { force: true });
}
