import { expect, test } from 'vitest';
import { World } from '../world/world.ts';
import { command, hasBrowser, PHONE, Site, terminalText, textIn } from './site.ts';

const occurrences = (text: string, wanted: string) => text.split(wanted).length - 1;

test.runIf(hasBrowser)('by keyboard alone: type, split, rename, switch and close', async () => {
  const world = new World();
  await world.open('first');
  const page = await (await Site.start(world)).visit();
  await expect.poll(terminalText(page)).toContain('done-1-');
  await page.keyboard.type('echo $((6 * 7)) 日本\n');
  await expect.poll(terminalText(page)).toMatch(/^42 日本/m);

  await command(page, 'v');
  await page.keyboard.type('echo in-$SARKOS_PANE $(stty size)\n');
  await world.shows('p2', /in-p2 \d+ \d+/);
  expect(await page.locator('.xterm').count()).toBe(2);
  const widths = async () => (await world.ls()).map(({ cols }) => cols);
  await expect.poll(async () => (await widths()).every((cols) => cols > 55 && cols < 75)).toBe(true);
  const border = await page.locator('.border').boundingBox();
  await page.mouse.move((border?.x ?? 0) + 3, 400);
  await page.mouse.down();
  await page.mouse.move((border?.x ?? 0) + 240, 400);
  await page.mouse.up();
  await expect.poll(async () => (await widths())[0]).toBeGreaterThan(85);

  await command(page, 'r');
  await page.keyboard.press('Control+a');
  await page.keyboard.type('second\n');
  await expect.poll(async () => (await world.pane('p2'))?.name).toBe('second');
  await command(page, 'Space');
  await page.keyboard.type('first\n');
  await page.keyboard.type('sleep 600\n');
  await expect.poll(async () => (await world.pane('first'))?.program).toEqual(['sleep', '600']);
  await expect.poll(textIn(page, '.sidebar')).toContain('sleep');
  await command(page, 'x');
  await expect.poll(textIn(page, 'dialog')).toContain('This ends sleep.');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect.poll(async () => (await world.ls()).map(({ name }) => name)).toEqual(['second']);
  await expect.poll(terminalText(page)).toContain('in-p2');
});

test.runIf(hasBrowser)(
  'a reload, and a restart of the server or the daemon, lose nothing and double nothing',
  async () => {
    const world = new World();
    await world.open('other');
    await world.open('a');
    const site = await Site.start(world);
    const page = await site.visit();
    await page.locator('.sidebar .name', { hasText: /^a$/ }).click();
    await world.command('a', 'seq -f line-%g. 1000');
    const showsOnce = async (text: string) =>
      expect.poll(async () => occurrences(await terminalText(page)(), text)).toBe(1);
    await showsOnce('line-1000.');

    await page.reload();
    await showsOnce('line-1000.');
    await site.stop();
    await expect.poll(textIn(page, '.banner')).toContain('Reconnecting');
    await world.command('a', "echo while''-away");
    await site.serve('--port', site.url.port);
    await showsOnce('while-away');
    await world.restart();
    await showsOnce('restored after restart');
    await expect.poll(textIn(page, '.summary')).toContain('2 panes back');
    const [summary, pane] = await Promise.all(['.summary', '.pane'].map((each) => page.locator(each).boundingBox()));
    expect((summary?.y ?? 0) + (summary?.height ?? Infinity)).toBeLessThanOrEqual(pane?.y ?? 0);
    await page.keyboard.type("echo typed''-after\n");
    await showsOnce('typed-after');

    await page.mouse.move(700, 400);
    await page.mouse.wheel(0, -100);
    const history = async () => {
      await page.locator('.reader').evaluate((box) => box.scrollBy(0, -1e6));
      return (await textIn(page, '.reader')()).match(/line-\d+\./g);
    };
    await expect.poll(history).toEqual(Array.from({ length: 1000 }, (_, at) => `line-${at + 1}.`));
    await page.keyboard.press('Escape');

    await page.locator('.sidebar .name', { hasText: 'other' }).click();
    await command(page, 'F');
    await page.keyboard.type('line-17.');
    await expect.poll(textIn(page, 'dialog')).toContain('1 line in 1 pane');
    await page.keyboard.press('Enter');
    await expect.poll(textIn(page, '.line.found')).toBe('line-17.');
    await expect.poll(async () => (await page.locator('.line.found').boundingBox())?.y).toBeGreaterThan(40);
  },
);

test.runIf(hasBrowser)('the journal page and `capture --at` show a screen as it was', async () => {
  const world = new World();
  await world.open('a');
  await world.command('a', "echo early''-text");
  await world.sarkos('rename', 'a', 'b');
  await world.command('b', "clear; echo late''-text");
  await world.restart();
  const page = await (await Site.start(world)).visit();
  await expect.poll(terminalText(page)).toContain('late-text');
  await command(page, 'i');
  await expect.poll(textIn(page, '.events')).toContain('the daemon started; the pane had no agent record');
  await expect.poll(textIn(page, '.past-screen')).toContain('restored after restart');

  await page.locator('.events button', { hasText: 'layout.renamed' }).click();
  await expect.poll(textIn(page, '.past-screen')).toContain('early-text');
  expect(await textIn(page, '.past-screen')()).not.toContain('late-text');
  const [renamed] = await world.events('--type', 'layout.renamed');
  expect(await world.sarkos('capture', 'b', '--at', String(renamed?.seq))).toMatch(/early-text\ndone-2-\n[^\n]*\n*$/);
});

test.runIf(hasBrowser)('a phone reads and answers a pane, and never changes its size', async () => {
  const world = new World();
  await world.open('a');
  const page = await (await Site.start(world)).visit(PHONE);
  await page.locator('.card').tap();
  const field = page.getByLabel('Text to send');
  await field.fill("seq 100; echo from''-phone; sleep 600");
  await page.getByRole('button', { name: 'Enter' }).tap();
  await expect
    .poll(async () => (await textIn(page, '.reader')()).match(/^\d+$/gm)?.join())
    .toBe(Array.from({ length: 100 }, (_, at) => at + 1).join());
  await expect.poll(async () => (await world.pane('a'))?.program).toEqual(['sleep', '600']);
  await page.getByRole('button', { name: 'Ctrl' }).tap();
  await page.keyboard.type('c');
  await expect.poll(async () => (await world.pane('a'))?.program).toBeNull();
  expect(await field.inputValue()).toBe('');
  await page.getByRole('button', { name: 'Up', exact: true }).tap();
  await expect.poll(async () => occurrences(await textIn(page, '.reader')(), 'sleep 600')).toBe(2);
  await page.getByRole('button', { name: 'Full width' }).tap();
  await expect.poll(terminalText(page)).toContain('from-phone');

  expect(await world.events('--type', 'pane.resized')).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
});
