import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer, type IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { machine } from '../../src/platform/machine.ts';
import { pack } from '../../src/protocol/frames.ts';
import { World } from '../world/world.ts';
import { hasBrowser, Site, terminalText, textIn } from './site.ts';

const get = async (site: Site, path: string, headers = {}): Promise<IncomingMessage> =>
  (await once(request({ host: '127.0.0.1', port: site.url.port, path, headers }).end(), 'response'))[0].resume();

/** The open socket, or the status that it was refused with. */
function connect(site: Site, token: string | undefined, headers = {}): Promise<WebSocket | number> {
  const socket = new WebSocket(`ws://${site.url.host}/ws`, token, { headers });
  onTestFinished(() => socket.terminate());
  return new Promise((resolve) => {
    socket.once('message', () => resolve(socket));
    socket.on('error', (error) => resolve(Number(/\d{3}/.exec(error.message))));
  });
}

test('only the token, from its own or an allowed origin and host, opens the socket', async () => {
  const world = new World();
  world.configure('[web]\nallowed_hosts = ["box.example"]\n');
  const site = await Site.start(world);
  const { token, url } = site;

  expect(await connect(site, token, { origin: url.origin })).toBeInstanceOf(WebSocket);
  expect(await connect(site, token, { origin: 'https://box.example', host: 'box.example' })).toBeInstanceOf(WebSocket);
  expect(await connect(site, token, { origin: 'http://localhost:9', host: 'localhost:9' })).toBeInstanceOf(WebSocket);
  for (const wrong of [undefined, 'wrong', token.slice(1), `${token}0`]) expect(await connect(site, wrong)).toBe(401);
  for (const origin of ['https://other.example', 'http://127.0.0.1:9', 'null', 'https://box.example.other.example'])
    expect(await connect(site, token, { origin })).toBe(403);
  expect(await connect(site, token, { origin: 'http://other.example', host: 'other.example' })).toBe(403);

  expect((await get(site, '/', { host: '127.0.0.1.other.example' })).statusCode).toBe(403);
  for (const path of ['/../package.json', '/%2e%2e/sarkos.cjs', '/web-token'])
    expect((await get(site, path)).statusCode).toBe(404);
  const { statusCode, headers } = await get(site, '/');
  expect(statusCode).toBe(200);
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(headers['content-security-policy']).not.toContain('unsafe');
  expect(headers['set-cookie']).toBeUndefined();

  expect(statSync(join(world.data, 'web-token')).mode & 0o777).toBe(0o600);
  expect(site.printed).toBe(`${url.href}\n`);
  expect(world.read('../data/sarkosd.log')).not.toContain(token);
  expect(await world.run('web', '--port', url.port)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('EADDRINUSE'),
  });

  const open = (await connect(site, token)) as WebSocket;
  const renewed = await Site.start(world, '--new-token');
  await expect.poll(() => open.readyState).toBe(WebSocket.CLOSED);
  for (const each of [site, renewed]) expect(await connect(each, token)).toBe(401);
});

test.runIf(process.platform === 'linux')('it listens on loopback only, and the daemon on no port', async () => {
  const world = new World();
  const port = Number((await Site.start(world)).url.port)
    .toString(16)
    .toUpperCase()
    .padStart(4, '0');
  const listening = ['tcp', 'tcp6'].flatMap(
    (name) => readFileSync(`/proc/net/${name}`, 'utf8').match(new RegExp(`\\w+:${port}(?= \\S+ 0A)`, 'g')) ?? [],
  );
  expect(listening).toEqual([`0100007F:${port}`]);
  expect(await machine.processes.listeningPorts((await world.status()).daemon.pid)).toEqual([]);
});

test('a message that is too large or malformed ends its socket alone, and a page cannot stop the daemon', async () => {
  const world = new World();
  const site = await Site.start(world);
  const open = async () => (await connect(site, site.token)) as WebSocket;
  const bystander = await open();
  for (const [message, code] of [
    [Buffer.alloc(5 << 20), 1009],
    ['not a message', 1007],
  ] as const) {
    const socket = await open();
    socket.send(message);
    expect((await once(socket, 'close'))[0]).toBe(code);
  }
  bystander.send(Buffer.from(pack({ id: 1, method: 'stop', params: {} })));
  expect(String((await once(bystander, 'message'))[0])).toContain('a page cannot ask for "stop"');
  expect((await world.status()).daemon).not.toBeNull();
});

test.runIf(hasBrowser)('the token leaves the address, and is not offered to another program on the port', async () => {
  const world = new World();
  await world.open('a');
  const site = await Site.start(world);
  const stranger = await site.visit({}, site.url.origin);
  await expect.poll(textIn(stranger, 'body')).toContain('This page needs its token');
  await stranger.getByLabel('Address or token').fill(site.url.href);
  await stranger.keyboard.press('Enter');
  await expect.poll(terminalText(stranger)).toContain('done-1-');
  await stranger.close();

  const page = await site.visit();
  await expect.poll(terminalText(page)).toContain('done-1-');
  expect(page.url()).toBe(`${site.url.origin}/`);
  expect(await page.context().cookies()).toEqual([]);

  await site.stop();
  const heard: string[] = [];
  const squatter = createServer(({ url, rawHeaders }, response) => {
    heard.push(`${url} ${rawHeaders}`);
    response.setHeader('sarkos-proof', '00').end();
  }).listen(Number(site.url.port), '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await expect.poll(textIn(page, 'body')).toContain('That is not this server’s token');
  expect(heard).not.toEqual([]);
  expect(heard.join()).not.toContain(site.token);
});

test.runIf(hasBrowser)(
  'names and output stay text, only web links open, and only the daemon answers a query',
  async () => {
    const world = new World();
    const markup = '<img src=x onerror=alert(1)>';
    await world.open(markup);
    const page = await (await Site.start(world)).visit();
    await expect.poll(terminalText(page)).toContain('done-1-');
    const link = (uri: string, text: string) => `\x1b]8;;${uri}\x1b\\${text}\x1b]8;;\x1b\\\n`;
    world.write(
      'project/out',
      `\x1b[38;2;200;10;10m${markup}\x1b[0m\n${link('javascript:alert(1)', 'script')}${link('https://example.com/a', 'site')}`,
    );
    await world.command('p1', 'clear; cat out');
    await expect.poll(terminalText(page)).toContain(markup);
    expect(
      await page
        .locator('.xterm-rows span', { hasText: '<img' })
        .first()
        .evaluate((span) => getComputedStyle(span).color),
    ).toBe('rgb(200, 10, 10)');
    await page.evaluate(() => {
      Object.assign(window, { opened: [] });
      window.open = (uri) => Object(window).opened.push(uri) && null;
    });
    for (const text of ['script', 'site']) {
      const box = await page.locator('.xterm-rows span', { hasText: new RegExp(`^${text}$`) }).boundingBox();
      await page.mouse.move((box?.x ?? 0) + 4, (box?.y ?? 0) + 6);
      await page.mouse.click((box?.x ?? 0) + 12, (box?.y ?? 0) + 6);
    }
    await expect.poll(() => page.evaluate(() => Object(window).opened)).toEqual(['https://example.com/a']);
    await page.getByRole('button', { name: 'History', exact: true }).click();
    await expect.poll(textIn(page, '.reader')).toContain(markup);
    expect(await page.locator('a').evaluateAll((links) => links.map((a) => a.getAttribute('href')))).toEqual([
      'https://example.com/a',
    ]);
    expect(await page.locator('img[src=x]').count()).toBe(0);
    await page.keyboard.press('Escape');

    await world.type('p1', `clear; printf '\\e[c'; read -r line; echo "got $(echo "$line" | tr -cd c)."`);
    await expect.poll(terminalText(page)).toContain('[?1;2c');
    await page.keyboard.press('Enter');
    await world.shows('p1', 'got c.');
  },
);
