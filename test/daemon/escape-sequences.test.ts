import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Client } from '../../src/protocol/client.ts';
import { ROOT, World } from '../world/world.ts';

/** The `.in` and `.text` pairs from the xterm.js repository, which are not part of this one. */
const FOLDER = process.env.ESCAPE_SEQUENCES ?? join(ROOT, '../shared/escape-sequences');
/** Here xterm.js differs from the xterm that made the pairs, and skips them in its own tests. */
const KNOWN_TO_DIFFER = ['t0055', 't0084', 't0103', 't0504'];

const linesOf = (text: string) => text.split('\n').map((line) => line.trimEnd());

test.skipIf(!existsSync(FOLDER))(
  "each of xterm.js's sample inputs gives its screen, and keeps it over a restart",
  async () => {
    const world = new World();
    const names = readdirSync(FOLDER).flatMap((file) => /^(.*)\.in$/.exec(file)?.[1] ?? []);
    const cases = names.filter((name) => !KNOWN_TO_DIFFER.includes(name.slice(0, 5)));
    expect(cases.length).toBeGreaterThan(60);
    const expected = (name: string) => linesOf(readFileSync(join(FOLDER, `${name}.text`), 'utf8')).slice(0, 25);
    const connect = async () => (await Client.connect(join(world.data, 'run/socket'))) as Client;

    await world.sarkos('start');
    let client = await connect();
    for (const name of cases) {
      const command = ['sh', '-c', 'stty -echo; cat "$0"', join(FOLDER, `${name}.in`)];
      await client.request('open', { name, cwd: world.project, size: { cols: 80, rows: 25 }, command });
    }
    await expect.poll(async () => (await world.ls()).filter(({ state }) => state === 'running')).toEqual([]);
    for (const pane of cases) {
      const screen = await client.request('capture', { pane, history: false, ansi: false });
      expect.soft(linesOf(screen).slice(0, 25), pane).toEqual(expected(pane));
    }

    await world.restart();
    client = await connect();
    const ink = (text: string) => text.replace(/\s/g, '');
    for (const pane of cases) {
      const [old = ''] = (await client.request('capture', { pane, history: true, ansi: false })).split('── restored');
      expect.soft(ink(old), pane).toContain(ink(expected(pane).join('')));
    }
    client.close();
  },
);
