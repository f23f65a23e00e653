import { expect, test } from 'vitest';
import { World } from '../world/world.ts';
import { command, hasBrowser, Site, terminalText, textIn } from './site.ts';
import { tunnelTo } from './tunnel.ts';

test.runIf(hasBrowser)('a page gets over a tunnel that is cut or falls silent, and keeps its place', async () => {
  const world = new World();
  await world.open('a');
  const site = await Site.start(world);
  const tunnel = await tunnelTo(site);
  const page = await site.visit({}, tunnel.address);
  await page.clock.install();
  await page.reload();
  await world.command('a', 'seq -f old-%g 200');
  await expect.poll(terminalText(page)).toContain('done-2-');
  await command(page, '[');
  await expect.poll(textIn(page, '.reader')).toContain('old-1\n');
  const read = await textIn(page, '.reader')();

  tunnel.silence();
  await world.command('a', 'seq -f new-%g 2000');
  await page.clock.runFor(30_000);
  await expect.poll(terminalText(page)).toContain('done-3-');

  await world.type('a', "seq 300000; echo done''-flood");
  tunnel.cut();
  await world.shows('a', 'done-flood');
  const linesOf = (text: string) => text.trim().split(/\s*\n/);
  await expect
    .poll(async () => linesOf(await terminalText(page)()).join() === linesOf(await world.screen('a')).join())
    .toBe(true);
  expect(await textIn(page, '.reader')()).toBe(read);
});
