import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodeFrame, FrameReader } from '../../src/protocol/frames.ts';
import { World } from '../world/world.ts';

test('a mistake gets one line that names it, and the right exit status', async () => {
  const world = new World();
  expect(await world.run('ls')).toEqual({
    code: 1,
    stdout: '',
    stderr: 'sarkos: the daemon is not running: run "sarkos start"\n',
  });
  await world.sarkos('new', '--name', 'twin');
  await world.sarkos('new', '--name', 'twin');
  const mistakes: [string[], number, RegExp][] = [
    [['capture', 'no\x1b[2Jpe'], 1, /no pane "no\\e\[2Jpe"/],
    [['close', 'twin'], 1, /several panes, p1, p2/],
    [['new', '--cwd', 'missing'], 1, /no folder .*missing/],
    [['new', '--name', 'x'.repeat(300)], 1, /name is over the limit of 200/],
    [['keys', 'p1', 'Entr'], 1, /"Entr" is not a key/],
    [['new', '--size', '0x0'], 2, /COLUMNSxROWS/],
    [['lss'], 2, /neither a command nor a folder/],
    [['send', 'p1'], 2, /missing required argument/],
    [['journal', 'inspect', '--type', 'nope'], 2, /no event type/],
  ];
  for (const [args, code, message] of mistakes) {
    const result = await world.run(...args);
    expect(result).toEqual({ code, stdout: '', stderr: expect.stringMatching(message) });
    expect(result.stderr).toMatch(/^sarkos: [^\n\x1b]*\n$/);
  }
  expect(await world.ls()).toHaveLength(2);
});

test('a data folder that cannot be written is named', async () => {
  const world = new World();
  world.env.SARKOS_HOME = join(world.write('file', ''), 'data');
  expect(await world.run('start')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/cannot write to .*file\/data/),
  });
});

test('a malformed or huge request ends only its own connection', async () => {
  const world = new World();
  await world.open('a');
  const replyTo = async (bytes: Buffer) => {
    const socket = connect(join(world.data, 'run/socket'));
    const frames = new FrameReader();
    socket.write(bytes);
    for await (const chunk of socket)
      for (const reply of frames.read(chunk)) if ('error' in (reply as object)) return reply;
    return null;
  };
  expect(await replyTo(Buffer.from('GET / HTTP/1.1\r\n\r\n'))).toMatchObject({
    error: expect.stringContaining('over the limit'),
  });
  expect(await replyTo(Buffer.from([0, 0, 0, 2, 0xdc, 0xff]))).toMatchObject({
    error: expect.stringContaining('MessagePack'),
  });
  expect(await replyTo(encodeFrame({ id: 1, method: 'constructor', params: {} }))).toMatchObject({
    error: expect.stringContaining('no request'),
  });
  expect(await replyTo(encodeFrame({ id: 1, method: 'close', params: { pane: 7 } }))).toMatchObject({
    error: expect.stringContaining('pane'),
  });
  await world.command('a', 'true');
});

test('a malformed or huge hook payload is dropped, and the hook says nothing, with or without a daemon', async () => {
  const world = new World();
  await world.open('a');
  world.write('huge', 'x'.repeat(20 << 20));
  await world.command(
    'a',
    'for file in ~/huge /dev/null ~/.zshenv; do sh "$SARKOS_HOOKS/report" claude 1 <$file; printf "[$?]"; done',
  );
  await world.shows('a', /^\[0]\[0]\[0]done/m);
  await expect.poll(() => readdirSync(join(world.data, 'run/reports'))).toEqual([]);
  expect(await world.events('--type', 'hook')).toEqual([]);

  await world.sarkos('stop');
  const hook = spawn('/bin/sh', [join(world.data, 'hooks/report'), 'claude', '1'], {
    env: { ...world.env, SARKOS_RUN: '/nowhere' },
  });
  hook.stdin.end('{}');
  const [out, err, [code]] = await Promise.all([hook.stdout.toArray(), hook.stderr.toArray(), once(hook, 'exit')]);
  expect([out, err, code]).toEqual([[], [], 0]);
});

test('binary output harms neither its pane, nor another, nor a restore', async () => {
  const world = new World();
  const junk = Buffer.concat([
    createHash('shake128', { outputLength: 2 << 20 })
      .update('seed')
      .digest(),
    Buffer.from('\x18\x1bc\x1b[2147483647L\x1b[2147483647Sx\x1b[2147483647b\r\nthe end\r\n'),
  ]);
  writeFileSync(join(world.project, 'junk'), junk);
  await world.open('other');
  await world.sarkos('new', '--name', 'a', '--', 'sh', '-c', 'stty -echo; cat junk; sleep 600');
  await world.shows('a', 'the end');
  await world.restart();
  await world.command('a', 'true');
  await world.command('other', 'true');
  expect(await world.history('a')).toMatch(/the end[\s\S]*restored after restart/);
  expect(await world.sarkos('journal', 'inspect')).not.toMatch(/[\x00-\x09\x0b-\x1f\x7f-\x9f]/);
});

test('a bad setting is named, takes its default, and spares the others', async () => {
  const world = new World();
  world.configure('\ufeff\r\nscrollback = "many"\r\ncolour = 1\r\nthis is not toml\r\nshell = "/bin/sh"\r\n');
  const { code, stderr } = await world.run('start');
  expect(code).toBe(0);
  expect(stderr).toMatch(/config.toml: scrollback: expected a whole number/);
  expect(stderr).toMatch(/config.toml: colour: there is no such setting/);
  expect(stderr).toMatch(/config.toml: line 4: /);
  await world.open('a');
  expect(await world.events('--type', 'pane.started')).toMatchObject([{ shell: '/bin/sh' }]);
});
