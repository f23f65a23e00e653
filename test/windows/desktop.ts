import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { onTestFinished } from 'vitest';
import type { EventOf } from '../../src/journal/events.ts';
import { programPath, type World } from '../world/world.ts';

export const hasDesktop = process.platform === 'linux' && ['Xvfb', 'xterm', 'xwininfo'].every(programPath);

/** An X server of the test's own, on a display number that was free. It outlasts a restart of the world. */
export class Desktop {
  private constructor(
    private readonly world: World,
    readonly display: string,
  ) {}

  static async start(world: World): Promise<Desktop> {
    const server = spawn(programPath('Xvfb') ?? '', ['-displayfd', '3', '-nolisten', 'tcp', '-noreset'], {
      env: { PATH: world.env.PATH },
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    });
    onTestFinished(async () => {
      await world.killAll();
      server.kill();
    });
    const [number] = await once(server.stdio[3] as Readable, 'data');
    return new Desktop(world, `:${String(number).trim()}`);
  }

  /** Opens an xterm that runs `sarkos FOLDER`, as the user or the desktop would. */
  open(folder: string, env: Record<string, string> = {}): ChildProcess {
    const { world, display: DISPLAY } = this;
    return spawn(programPath('xterm') ?? '', ['-e', ...world.cli, folder], {
      env: { ...world.env, DISPLAY, ...env },
      stdio: 'ignore',
    });
  }

  /** How many xterms the server has. */
  count = (): number =>
    execFileSync(programPath('xwininfo') ?? '', ['-display', this.display, '-root', '-children'], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes('"XTerm"')).length;
}

/** The windows that the journal saw open, since the last start of the daemon. */
export async function opened(world: World): Promise<EventOf<'window.opened'>[]> {
  const events = await world.events();
  return events.slice(events.findLastIndex(({ type }) => type === 'boot')).filter((e) => e.type === 'window.opened');
}
