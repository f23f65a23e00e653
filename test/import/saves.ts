import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { findPaths } from '../../src/platform/paths.ts';
import { Client } from '../../src/protocol/client.ts';
import type { State } from '../../src/protocol/requests.ts';
import type { World } from '../world/world.ts';

export const SAVE = '.tmux/resurrect/tmux_resurrect_20260102T030405.txt';

export const paneLine = (session: string, window: number, pane: number, cwd: string, command = '') =>
  ['pane', session, window, 0, ':', pane, 'host', `:${cwd.replace(' ', '\\ ')}`, 0, 'bash', `:${command}`].join('\t');

export const windowLine = (session: string, window: number, name: string, layout = 'b25d,120x40,0,0,0') =>
  ['window', session, window, `:${name}`, 0, ':', layout, 'off'].join('\t');

/** The lines of a window with one pane. */
export const plainWindow = (session: string, window: number, name: string, cwd: string) => [
  paneLine(session, window, 0, cwd),
  windowLine(session, window, name),
];

/** Packs the text of panes, by `session:window.pane`, beside a save. */
export function packContents(world: World, save: string, texts: Record<string, string>, format = 'ustar'): void {
  for (const [address, text] of Object.entries(texts)) world.write(`staged/pane_contents/pane-${address}`, text);
  const archive = join(dirname(save), 'pane_contents.tar.gz');
  execFileSync('tar', ['czf', archive, `--format=${format}`, '-C', join(world.home, 'staged'), './pane_contents/']);
}

export async function manifestOf(world: World): Promise<State['manifest']> {
  const client = await Client.connect(findPaths(world.env).socket);
  if (!client) throw new Error('the daemon is not running');
  onTestFinished(() => client.close());
  return new Promise((done) => {
    const subscription = client.subscribe('state', {}, ({ manifest }) => {
      subscription.cancel();
      done(manifest);
    });
  });
}
