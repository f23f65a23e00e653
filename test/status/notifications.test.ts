import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { notifyCommand } from '../../src/platform/notify.ts';
import type { Notice } from '../../src/projector/notice.ts';
import { Desktop, hasDesktop } from '../windows/desktop.ts';
import { AgentWorld } from '../world/agent-world.ts';
import { programPath } from '../world/world.ts';
import { connect, gate, SCRIPTS } from './scripts.ts';

test('a burst is one notification, with none for a pane being looked at and none in a restore', async () => {
  const world = await AgentWorld.create();
  const { claude, codex } = SCRIPTS;
  for (const [name, { launch }] of Object.entries({ a: claude, b: codex, watched: claude })) {
    await world.launch(name, launch);
  }
  const notices: Notice[] = [];
  const listen = async () => {
    const client = await connect(world);
    client.subscribe('notices', {}, (notice) => notices.push(notice)).ended.catch(() => 'it was killed');
    client.subscribe('attention', { panes: ['p3'] }, () => {}).ended.catch(() => 'it was killed');
  };
  await listen();
  const finish = gate(world, 'work');
  for (const [name, { run, tool }] of Object.entries({ a: claude, b: codex, watched: claude })) {
    await world.type(name, run('sh work'));
    await expect.poll(() => world.agent(name)).toMatchObject({ tool });
  }
  finish();
  await expect.poll(() => notices).toEqual([{ title: '2 agents finished', body: 'a, b', panes: ['p1', 'p2'] }]);
  expect(await world.agent('watched')).toMatchObject({ status: 'idle', unseen: false });

  notices.length = 0;
  await world.restart();
  await listen();
  for (const name of ['a', 'b', 'watched']) await world.comesBack(name);
  await world.type('b', 'FAIL');
  await expect.poll(() => notices).toMatchObject([{ title: 'b: codex has an error', panes: ['p2'] }]);
  expect(await world.agent('a')).toMatchObject({ unseen: true });
});

const canNotify = hasDesktop && ['dunst', 'dbus-daemon', 'notify-send'].every(programPath);

test.skipIf(!canNotify)('a real notification server shows it, with the name as text', async () => {
  const world = await AgentWorld.create();
  const { display: DISPLAY } = await Desktop.start(world);
  const address = `unix:path=${world.root}/bus`;
  const env = Object.assign(world.env, { DISPLAY, DBUS_SESSION_BUS_ADDRESS: address });
  const bus = spawn('dbus-daemon', ['--session', `--address=${address}`, '--print-address'], { env });
  onTestFinished(() => void bus.kill());
  await once(bus.stdout, 'data');
  let printed = '';
  spawn('dunst', ['-print'], { env }).stdout.on('data', (data) => {
    printed += data;
  });
  const names = ['--session', '--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames'];
  await expect.poll(() => String(execFileSync('dbus-send', names, { env }))).toContain('Notifications');

  await world.launch('x', 'codex');
  await world.sarkos('rename', 'x', '--', '-u $(id) <b>');
  await world.say('p1');

  await expect.poll(() => printed).toContain("summary: '-u $(id) <b>: codex finished'");
});

test('texts reach the notifier as arguments, never as a script or as markup', () => {
  const [, mac] = notifyCommand('-e', '" & do shell script "id', 'darwin');
  expect(mac.slice(mac.indexOf('--'))).toEqual(['--', '-e', '" & do shell script "id']);
  expect(notifyCommand('t', '<a href="x">&\\n', 'linux')[1].at(-1)).toBe('&lt;a href="x"&gt;&amp;\\\\n');
});
