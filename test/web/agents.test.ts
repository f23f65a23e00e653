import { expect, test } from 'vitest';
import { gate, SCRIPTS } from '../status/scripts.ts';
import { AgentWorld, KINDS } from '../world/agent-world.ts';
import { command, hasBrowser, Site, terminalText, textIn } from './site.ts';

test.runIf(hasBrowser).each(KINDS)('%s in a page: a turn, a job, usage, a notification and a restart', async (kind) => {
  const world = await AgentWorld.create();
  await world.launch('a', SCRIPTS[kind].launch);
  const page = await (await Site.start(world)).visit({ permissions: ['notifications'] });
  await expect.poll(terminalText(page)).toMatch(/Claude Code|OpenAI Codex/);
  await page.keyboard.insertText('typed-in-page');
  await expect.poll(terminalText(page)).toContain('typed-in-page');
  // An agent takes an Enter that follows text at once for part of a paste.
  await page.keyboard.press('End', { delay: 400 });
  await page.keyboard.press('Enter');
  await expect.poll(terminalText(page)).toMatch(/ack: typed-in-page|Mock answer/);
  await expect.poll(() => world.agent('a')).toMatchObject({ status: 'idle', unseen: false });

  await page.evaluate(() => {
    const titles: string[] = [];
    const construct = (real: typeof Notification, args: [string]) => titles.push(args[0]) && new real(...args);
    Object.assign(window, { titles, Notification: new Proxy(Notification, { construct } as object) });
  });
  await command(page, 'o');
  await page.getByRole('heading', { name: 'Agents' }).waitFor();
  const speak = gate(world, 'serve', { after: 'echo listening; sleep 600' });
  await world.say('a', SCRIPTS[kind].background('sh serve'));
  await expect.poll(textIn(page, '[aria-label=Finished]')).toContain('1 job');
  await expect.poll(() => page.evaluate(() => Object(window).titles)).toEqual([`a: ${kind} finished`]);

  await command(page, '&');
  await page.getByRole('button', { name: 'Log', exact: true }).click();
  await expect.poll(textIn(page, '.log')).toBe('No output yet');
  speak();
  await expect.poll(textIn(page, '.log')).toBe('listening\n');
  await page.reload();
  await expect.poll(textIn(page, '.log')).toBe('listening\n');
  expect(await page.locator('.item code').getAttribute('title')).toContain('sh serve');
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.getByRole('button', { name: 'Yes' }).click();
  await expect.poll(textIn(page, '.item .status')).toBe('stopped');
  await world.reaches('a', 'idle');

  await command(page, 'u');
  await expect.poll(textIn(page, 'tbody')).toMatch(new RegExp(`a\\s+${kind}\\s+idle`));
  await expect.poll(() => page.locator('.track .bar.tool').count()).toBe(1);

  await command(page, 'Enter');
  await world.restartAndResume('a');
  await expect.poll(textIn(page, '.summary')).toContain('1 conversation resumed');
  await expect.poll(textIn(page, '.pane > header')).toContain('resumed after restart');
  await expect.poll(terminalText(page)).toContain('typed-in-page');
  expect(await world.holds('a')).toContain('typed-in-page');
});
