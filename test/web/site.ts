import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { programPath, type World } from '../world/world.ts';

const CHROMIUM = ['chromium', 'chromium-browser', 'google-chrome'].map(programPath).find(Boolean);
export const hasBrowser = CHROMIUM !== undefined;
export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

/** A user's `sarkos web`. It outlasts a restart of the world. */
export class Site {
  url!: URL;
  printed = '';
  private child!: ChildProcess;

  private constructor(private readonly world: World) {}

  static async start(world: World, ...options: string[]): Promise<Site> {
    const site = new Site(world);
    onTestFinished(() => site.stop());
    await world.sarkos('start');
    await site.serve('--port', '0', ...options);
    return site;
  }

  get token(): string {
    return this.url.hash.replace('#token=', '');
  }

  async serve(...options: string[]): Promise<void> {
    const [file = '', ...args] = this.world.cli;
    // The world knows its processes by their HOME, and kills them in a restart.
    const env = { ...this.world.env, HOME: `${this.world.home}/` };
    const child = spawn(file, [...args, 'web', ...options], { env });
    this.child = child;
    this.printed = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        this.printed += text;
      });
    }
    await expect.poll(() => this.printed).toContain('\n');
    this.url = new URL(this.printed.split('\n')[0] ?? '');
  }

  async stop(): Promise<void> {
    if (this.child.kill('SIGKILL')) await once(this.child, 'exit');
  }

  /** Opens the page. The test fails if it throws, breaks its policy or asks another origin for anything. */
  async visit(options: BrowserContextOptions = {}, address = this.url.href): Promise<Page> {
    const browser = await chromium.launch({ executablePath: CHROMIUM });
    const faults: string[] = [];
    onTestFinished(async () => {
      await browser.close();
      expect(faults).toEqual([]);
    });
    const page = await browser.newPage({ viewport: { width: 1360, height: 820 }, ...options });
    page.on('pageerror', (error) => faults.push(String(error.stack)));
    page.on(
      'console',
      (message) => /Content.Security.Policy|Trusted/i.test(message.text()) && faults.push(message.text()),
    );
    page.on('request', (request) => request.url().startsWith(new URL(address).origin) || faults.push(request.url()));
    await page.goto(address);
    return page;
  }
}

export const textIn = (page: Page, selector: string) => async () =>
  (await page.locator(selector).allInnerTexts()).join('\n').replaceAll('\u00a0', ' ');

export const terminalText = (page: Page) => textIn(page, '.pane[data-focused=true] .xterm-rows');

/** Presses the prefix, and then a key. */
export async function command(page: Page, key: string): Promise<void> {
  await page.keyboard.press('Control+\\');
  await page.keyboard.press(key);
}
