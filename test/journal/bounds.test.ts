import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { deleteExpired } from '../../src/daemon/expiry.ts';
import { Recorder } from '../../src/daemon/recorder.ts';
import { ReplayStorage } from '../../src/daemon/replay/storage.ts';
import { systemClock } from '../../src/journal/journal.ts';
import { openStores } from '../../src/journal/open.ts';
import { bytesUnder } from '../world/files.ts';
import { World } from '../world/world.ts';

test("a flood of text that does not compress neither grows the store nor pushes out another pane's history", async () => {
  const world = new World();
  await world.open('quiet');
  await world.open('loud');
  await world.type('loud', 'head -c 90m /dev/urandom | base64 -w 100; echo the"" end');
  await expect.poll(() => world.screen('loud'), { timeout: 100_000, interval: 1000 }).toContain('the end');
  await expect.poll(() => bytesUnder(join(world.data, 'journal'))).toBeLessThan(30 << 20);
  await world.restart();
  expect(await world.history('quiet')).toContain('done-1-');
  expect((await world.history('loud')).split('\n').length).toBeGreaterThan(10_000);
  await world.sarkos('journal', 'verify');
});

test("a closed pane's output goes after a week and old control events after 90 days, and neither looks like damage", async () => {
  const world = new World();
  await world.open('kept');
  await world.open('closed');
  await world.sarkos('close', 'closed');
  await world.sarkos('stop');
  const daysLater = async (days: number) => {
    const stores = await openStores(join(world.data, 'journal'));
    const recorder = await Recorder.open(stores, systemClock, (damage) => expect.unreachable(damage.problem));
    await recorder.checkpoint();
    await deleteExpired(recorder, new ReplayStorage(recorder), Date.now() + days * 86_400_000);
    await recorder.journal.close();
    await world.sarkos('journal', 'verify');
    return (await world.events()).map((event) => `${event.type} ${'pane' in event ? event.pane : ''}`);
  };
  expect(await daysLater(6)).toContain('output p2');
  expect(await daysLater(8)).toSatisfy(
    (left: string[]) => !left.includes('output p2') && left.includes('pane.opened p1'),
  );
  expect(await daysLater(91)).not.toContain('pane.opened p1');
  await world.sarkos('start');
  expect(await world.history('kept')).toContain('done-1-');
});

test('control events that pile up behind a failing disk give way to a checkpoint, and the manifest loses nothing', async () => {
  const world = new World();
  await world.sarkos('new');
  await world.sarkos('stop');
  const stores = await openStores(join(world.data, 'journal'));
  const recorder = await Recorder.open(stores, systemClock, (damage) => expect.unreachable(damage.problem));
  const failing = vi.spyOn(stores.main, 'write').mockRejectedValue(new Error('IO error'));
  const rename = (name: string) => recorder.record({ type: 'layout.renamed', target: 'pane', pane: 'p1', name });
  recorder.record({ type: 'layout.renamed', target: 'workspace', pane: 'p1', name: 'early' });
  expect(await recorder.journal.sync()).toBe(false);
  for (let count = 1; count <= 45_000; count++) rename(`name ${count}`);
  expect(recorder.journal.queued).toBeLessThan(20_000);

  failing.mockRestore();
  await recorder.journal.close();

  await world.sarkos('journal', 'verify');
  const reopened = await Recorder.open(await openStores(join(world.data, 'journal')), systemClock, () =>
    expect.unreachable(),
  );
  expect(reopened.manifest).toEqual(recorder.manifest);
  await reopened.journal.close();
});
