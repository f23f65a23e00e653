import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { findPaths } from '../../src/platform/paths.ts';

beforeEach(() => vi.stubEnv('HOME', '/Users/me'));
afterEach(() => vi.unstubAllEnvs());

test('macOS keeps data in Application Support, and settings where Linux does', () => {
  expect(findPaths({ XDG_STATE_HOME: '/state' }, 'darwin')).toMatchObject({
    journal: '/Users/me/Library/Application Support/sarkos/journal',
    socket: '/Users/me/Library/Application Support/sarkos/run/socket',
    config: '/Users/me/.config/sarkos/config.toml',
  });
  expect(findPaths({ XDG_CONFIG_HOME: '/config' }, 'darwin').config).toBe('/config/sarkos/config.toml');
});

test.each(['darwin', 'linux'] as const)('on %s, SARKOS_HOME moves both, and an empty variable is unset', (platform) => {
  expect(findPaths({ SARKOS_HOME: '/own' }, platform)).toMatchObject({ home: '/own', config: '/own/config.toml' });
  expect(findPaths({ SARKOS_HOME: '', XDG_STATE_HOME: '', XDG_CONFIG_HOME: '' }, platform)).toEqual(
    findPaths({}, platform),
  );
});

test("a socket's path fits macOS's limit, counted in bytes", () => {
  const socketOf = (name: string) => findPaths({ SARKOS_HOME: `/${name}` }, 'darwin').socket;
  expect(socketOf('a'.repeat(91))).toHaveLength(103);
  for (const name of ['a'.repeat(92), 'é'.repeat(46)]) expect(socketOf(name)).toMatch(/^\/tmp\/sarkos-\d+\/\w{12}$/);
  expect(socketOf('a'.repeat(92))).not.toBe(socketOf('b'.repeat(92)));
});
