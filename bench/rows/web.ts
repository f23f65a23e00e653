import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from 'playwright-core';
import { findOnPath } from '../../src/platform/files.ts';
import { inMs } from '../rig/attached.ts';
import { type Benchmark, withSarkos } from '../rig/benchmark.ts';
import { median, seconds } from '../rig/clock.ts';
import { fillPanes } from '../rig/full-panes.ts';
import { paneName } from '../rig/multiplexer.ts';

const KEYS = 40;
const FOCUSED = "document.querySelector('.pane[data-focused=true] .xterm-rows')";

const shows = (page: Page, text: string) =>
  page.locator('.pane[data-focused=true] .xterm-rows', { hasText: text }).waitFor();

/** In the page: from the next key to the change of the terminal's rows that brings `text`. */
const echoOf = (text: string) => `void (window.echo = new Promise((resolve) => {
  let pressed;
  addEventListener('keydown', (event) => { pressed = event.timeStamp; }, { once: true, capture: true });
  const rows = ${FOCUSED};
  const observer = new MutationObserver(() => {
    if (!rows.textContent.includes('${text}')) return;
    observer.disconnect();
    resolve(performance.now() - pressed);
  });
  observer.observe(rows, { childList: true, subtree: true });
}))`;

async function echoes(page: Page, mark: string): Promise<number[]> {
  const times: number[] = [];
  await page.keyboard.press('Control+u');
  await page.keyboard.type(mark);
  for (let key = 1; key <= KEYS; key++) {
    await page.evaluate(echoOf(mark + 'x'.repeat(key)));
    await page.keyboard.press('x');
    times.push(await page.evaluate<number>('window.echo'));
    await sleep(15);
  }
  return times;
}

export const web: Benchmark = async (rig) => {
  const [executablePath] = findOnPath('chromium', process.env.PATH);
  if (!executablePath) return [{ work: 'web page', sarkos: 'skipped: chromium is not on PATH' }];
  return withSarkos(rig, async (sarkos) => {
    await fillPanes(sarkos);
    const server = spawn(rig.sarkos, ['web', '--port', '0'], { env: sarkos.box.env });
    const url = String((await once(server.stdout, 'data'))[0]).trim();
    const browser = await chromium.launch({ executablePath });
    try {
      const open = () => browser.newPage({ viewport: { width: 1440, height: 900 } });
      const loads: number[] = [];
      for (let round = 0; round < 5; round++) {
        const page = await open();
        loads.push(1000 * (await seconds(() => page.goto(url).then(() => shows(page, 'end-of-log')))));
        await page.close();
      }
      const page = await open();
      await page.goto(url);
      await shows(page, 'end-of-log');
      for (const key of ['Control+\\', 'v']) await page.keyboard.press(key);
      await page.locator('.xterm').nth(1).waitFor();
      await page.keyboard.type('PS1=ready:\n');
      await shows(page, 'ready:');
      const idle = await echoes(page, '#a');
      await sarkos.type(paneName(0), 'timeout --foreground 60 cat $(yes log | head -n 5000); echo >> ended');
      await sleep(500);
      const busy = await echoes(page, '#b');
      if (sarkos.box.lines('ended').length) throw new Error('the flood ended before the last key');
      return [
        {
          work: 'web page usable, 100 full panes',
          sarkos: inMs(median(loads)),
          goal: '1 s',
          met: median(loads) <= 1000,
        },
        { work: 'web key echo, idle, median', sarkos: inMs(median(idle)) },
        {
          work: 'web key echo beside a flood, median (worst)',
          sarkos: `${inMs(median(busy))} (${inMs(Math.max(...busy))})`,
        },
      ];
    } finally {
      await browser.close();
    }
  });
};
