import { totalmem } from 'node:os';
import { expect, test } from 'vitest';
import { linux, macos } from '../../src/platform/machine.ts';

const printing = (answers: Record<string, string>) =>
  macos(async (file, args) => {
    const stdout = answers[[file, ...args].join(' ')];
    return { ok: stdout !== undefined, stdout: stdout ?? '', stderr: '' };
  });

test.skipIf(process.platform !== 'linux')('Linux gives its boot, memory and file limit', async () => {
  expect(await linux.bootId()).toMatch(/^[0-9a-f-]{36}$/);
  expect(await linux.availableMemory()).toBeGreaterThan(1 << 20);
  expect(await linux.availableMemory()).toBeLessThan(totalmem());
  expect(await linux.fileLimit()).toMatch(/^\d+$/);
});

test('macOS gives them through sysctl and launchctl', async () => {
  const machine = printing({
    '/usr/sbin/sysctl -n kern.bootsessionuuid': '6B1F0C52-8D3A-4E57-9C11-2A7D5E0B93F4\n',
    '/usr/sbin/sysctl -n kern.memorystatus_level': '25\n',
    '/bin/launchctl limit maxfiles': '\tmaxfiles    256            unlimited      \n',
  });
  expect(await machine.bootId()).toBe('6B1F0C52-8D3A-4E57-9C11-2A7D5E0B93F4');
  expect(await machine.availableMemory()).toBe(totalmem() / 4);
  expect(await machine.fileLimit()).toBe('256');
});

test('a macOS that does not answer holds no agent back and sets no limit', async () => {
  expect(await printing({}).availableMemory()).toBe(totalmem());
  expect(await printing({}).fileLimit()).toBe('');
});
