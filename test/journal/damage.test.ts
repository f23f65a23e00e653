import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encode } from '../../src/journal/codec.ts';
import { keyOf, pagesOf } from '../../src/journal/keys.ts';
import { closeStores, openStores } from '../../src/journal/open.ts';
import { PAGE_ROWS } from '../../src/projector/replay/history.ts';
import { AgentWorld } from '../world/agent-world.ts';
import { filesUnder } from '../world/files.ts';
import { World } from '../world/world.ts';

const flip = (share: number) => (path: string) => {
  const bytes = readFileSync(path);
  bytes.writeUInt8(bytes.readUInt8(Math.floor(bytes.length * share)) ^ 0x10, Math.floor(bytes.length * share));
  writeFileSync(path, bytes);
};
const halve = (path: string) => truncateSync(path, statSync(path).size >> 1);
const zero = (path: string) => writeFileSync(path, Buffer.alloc(statSync(path).size));
const remove = (path: string) => rmSync(path);

const FAULTS: [string, RegExp, (path: string) => void][] = [
  ['a bit flipped early in a table', /^\d+\.ldb$/, flip(0.1)],
  ['a bit flipped late in a table', /^\d+\.ldb$/, flip(0.8)],
  ['a table cut short', /^\d+\.ldb$/, halve],
  ['a table missing', /^\d+\.ldb$/, remove],
  ['a bit flipped in the log', /^\d+\.log$/, flip(0.02)],
  ['the log cut short', /^\d+\.log$/, halve],
  ['the log zeroed', /^\d+\.log$/, zero],
  ['CURRENT missing', /^CURRENT$/, remove],
  ['a bit flipped in CURRENT', /^CURRENT$/, flip(0.1)],
  ['MANIFEST missing', /^MANIFEST/, remove],
  ['MANIFEST zeroed', /^MANIFEST/, zero],
  ["a bit flipped in the copy's table", /^copy\/\d+\.ldb$/, flip(0.3)],
];

/** Leaves a journal with events both in tables and in the logs. */
async function fill(world: World): Promise<void> {
  await world.open('a');
  await world.command('a', 'seq -f "line %g" 3000');
  // Until its scrollback is in pages, as for a pane that has been quiet.
  await expect
    .poll(() => filesUnder(join(world.data, 'journal')).some((path) => readFileSync(path).includes('h/p')))
    .toBe(true);
  await world.restart();
  await world.sarkos('split', 'a', '--name', 'b');
  await world.command('b', 'seq -f "line %g" 3000');
  await world.sarkos('rename', 'b', 'renamed');
  await world.killAll();
}

function damage(world: World, which: RegExp, fault: (path: string) => void): void {
  const journal = join(world.data, 'journal');
  const paths = readdirSync(journal, { recursive: true, encoding: 'utf8' })
    .filter((name) => which.test(name))
    .map((name) => join(journal, name));
  fault(paths.toSorted((a, b) => statSync(b).size - statSync(a).size)[0] ?? 'no such file');
}

test('each kind of damage is found, repaired at the start and reported, and costs no pane', {
  timeout: 300_000,
}, async () => {
  const world = new World();
  await fill(world);
  await world.sarkos('journal', 'verify');
  const sound = join(world.root, 'sound');
  const skipSocket = { recursive: true, filter: (path: string) => !path.endsWith('socket') };
  cpSync(world.data, sound, skipSocket);

  for (const [name, which, fault] of FAULTS) {
    rmSync(world.data, { recursive: true });
    cpSync(sound, world.data, skipSocket);
    damage(world, which, fault);
    expect((await world.run('journal', 'verify')).code, name).toBe(1);

    expect((await world.run('start')).stderr, name).toMatch(
      /damaged and has been repaired; lost: .*; the damaged files are in/,
    );
    expect(filesUnder(join(world.data, 'damaged')).length, name).toBeGreaterThan(3);
    expect(await world.ls(), name).toMatchObject([
      { name: 'a', state: 'running' },
      { name: 'renamed', tab: 't1' },
    ]);
    const lines = (await world.history('a')).split('\n').filter((line) => line.startsWith('line'));
    expect(lines.filter((line) => !/^line \d+$/.test(line)).length, name).toBeLessThan(2);
    expect(await world.run('journal', 'verify'), name).toMatchObject({ code: 0 });
    await world.killAll();
  }
});

test.each([['CURRENT missing'], ['the log zeroed'], ['a table cut short']])(
  'with %s and no verify first, a conversation comes back',
  async (name) => {
    const world = await AgentWorld.create();
    await world.launch('c', 'claude');
    const prompt = await world.say('c');
    await fill(world);
    const [, which, fault] = FAULTS.find(([each]) => each === name) ?? [];
    if (which && fault) damage(world, which, fault);
    await world.sarkos('start');
    expect((await world.status()).problems).toEqual([expect.stringContaining('damaged')]);
    await world.comesBack('c');
    await world.holds('c', prompt);
  },
);

test('a journal of a newer format is refused and left untouched', async () => {
  const world = new World();
  await world.open('a');
  await world.sarkos('stop');
  const journal = join(world.data, 'journal');
  writeFileSync(join(journal, 'FORMAT'), 'sarkos journal format 2\n'.repeat(2));
  const contents = () => filesUnder(journal).map((path) => [path, readFileSync(path, 'latin1')]);
  const before = contents();
  for (const args of [['start'], ['journal', 'verify']]) {
    expect(await world.run(...args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('install a newer Sarkos'),
    });
  }
  expect(contents()).toEqual(before);
});

test('a page of scrollback that a repair gave up on reads as a note, and the rows around it keep their numbers', async () => {
  const world = new World();
  await fill(world);
  const stores = await openStores(join(world.data, 'journal'));
  const key = keyOf(pagesOf('p1'), 2);
  await stores.main.write([{ key, value: encode(key, []) }]);
  await closeStores(stores);
  await world.sarkos('start');

  const lines = (await world.history('a')).split('\n');
  expect(lines[2 * PAGE_ROWS]).toBe('[some scrollback is missing here]');
  expect(lines.indexOf('line 3000') - lines.indexOf('line 1')).toBe(2999);
});
