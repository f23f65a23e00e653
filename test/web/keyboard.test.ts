import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { World } from '../world/world.ts';
import { command, hasBrowser, Site, terminalText, textIn } from './site.ts';

const hasFocus = (page: Page, selector: string) => expect.poll(() => page.locator(`${selector}:focus`).count()).toBe(1);

test.runIf(hasBrowser)('copy and paste work in a program that asks for every key, as the agents do', async () => {
  const world = new World();
  await world.open('a');
  const page = await (await Site.start(world)).visit({ permissions: ['clipboard-read', 'clipboard-write'] });
  await world.type('a', `clear; printf '\\e[>1u'; echo copy''me; cat -v > got`);
  await expect.poll(terminalText(page)).toContain('copyme');
  await page.locator('.xterm-screen').dblclick({ position: { x: 12, y: 6 } });
  await page.keyboard.press('Control+Shift+C');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('copyme');
  await page.keyboard.press('Control+Shift+V');
  expect(await page.locator('.xterm textarea').inputValue()).toBe('');
  for (const key of ['Shift+Insert', 'Meta+c', 'Control+v', 'Shift+Enter', 'Enter']) await page.keyboard.press(key);
  await expect.poll(() => world.read('project/got')).toBe('copymecopyme^[[118;5u^[[13;2u\n');
});

test.runIf(hasBrowser)('from no pane to many, the keyboard is never left with nowhere to go', async () => {
  const world = new World();
  const page = await (await Site.start(world)).visit({ viewport: { width: 760, height: 600 } });
  await page.getByText('No pane is open').waitFor();
  await command(page, 'w');
  await page.keyboard.type('projec\n');
  await expect.poll(textIn(page, '.toasts')).toContain('there is no folder');
  await page.keyboard.type('t\n');
  await world.shows('p1', '~/project');
  await world.command('p1', "echo needle''-here; seq 200");

  for (const clicked of ['[title="Switch between light and dark"]', '.pane > header > small']) {
    await page.locator(clicked).click();
    await hasFocus(page, '.xterm textarea');
  }

  await command(page, 'F');
  await page.keyboard.type('needle-here\n');
  await expect.poll(textIn(page, '.line.found')).toBe('needle-here');
  await command(page, '?');
  await page.keyboard.press('Escape');
  await hasFocus(page, '.reader');

  await command(page, 'o');
  await page.locator('.go-to').press('Enter');
  await page.keyboard.press('Escape');
  await hasFocus(page, '.go-to');

  for (const name of ['b', 'c']) await world.sarkos('new', '--name', name.repeat(40), '--private');
  await command(page, 'Enter');
  await expect.poll(() => page.locator('.tabs > button').count()).toBe(3);
  await page.locator('.tabs').hover();
  await page.mouse.wheel(0, 200);
  await expect.poll(() => page.locator('.tabs').evaluate((tabs) => tabs.scrollLeft)).toBeGreaterThan(0);
  await command(page, '3');
  await command(page, 'i');
  await expect.poll(textIn(page, '.past-screen')).toContain('the pane is private');
});
