import { expect, test } from 'vitest';
import { AgentWorld } from '../world/agent-world.ts';
import { World } from '../world/world.ts';
import { hasBrowser, PHONE, Site, textIn } from './site.ts';

const LANDSCAPE = { width: 780, height: 340 };

test.runIf(hasBrowser)('a phone is told of a question where it cannot notify, and answers with a digit', async () => {
  const world = await AgentWorld.create();
  await world.launch('a', 'claude --permission-mode default');
  const page = await (await Site.start(world)).visit({ ...PHONE, permissions: ['notifications'] });
  await page.locator('.card').waitFor();
  // As Chrome on Android does.
  await page.evaluate(() => {
    const construct = () => {
      throw new TypeError('Illegal constructor');
    };
    window.Notification = new Proxy(Notification, { construct });
  });
  await world.type('a', 'BASH: date > answered');
  await expect.poll(textIn(page, '.toasts')).toContain('a: claude');
  await page.locator('.card').tap();
  await expect.poll(textIn(page, '.reader')).toContain('1. Yes');
  await page.getByRole('button', { name: '1', exact: true }).tap();
  await expect.poll(() => world.read('project/answered')).not.toBe('');
});

test.runIf(hasBrowser)('a phone on its side goes from a search hit to answering without Enter', async () => {
  const world = new World();
  await world.open('a');
  await world.command('a', "echo needle''-here; seq 400");
  const page = await (await Site.start(world)).visit({ ...PHONE, viewport: LANDSCAPE });
  await page.getByLabel('Menu').tap();
  await page.getByText('Search history').tap();
  await page.keyboard.type('needle-here\n');
  await expect.poll(async () => (await page.locator('.line.found').boundingBox())?.y).toBeGreaterThan(0);
  expect((await page.locator('.reader').boundingBox())?.height).toBeGreaterThan(LANDSCAPE.height / 2);

  await world.type('a', `read -n 1 -p which? key; read -r rest; echo "got $key, then $rest."`);
  await world.shows('a', /^which\?/m);
  const field = page.getByLabel('Text to send');
  await field.fill('2');
  await page.getByRole('button', { name: 'Type' }).tap();
  await field.fill('more');
  await field.press('Enter');
  await expect.poll(textIn(page, '.reader')).toContain('got 2, then more.');

  await page.getByLabel('Menu').tap();
  await page.getByText('Open a folder').tap();
  await expect.poll(textIn(page, 'dialog')).toContain('Open a folder');
});
