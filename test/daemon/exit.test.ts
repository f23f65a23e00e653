import { expect, test } from 'vitest';
import { World } from '../world/world.ts';

test.each([
  ['e', 'x', 'i', 't', 'Enter'],
  ['Up', 'Down', 'C-d'],
])('after a key that a program took, %s %s %s... still closes the pane', async (...keys) => {
  const world = new World();
  await world.open('a');
  await world.type('a', `sh -c 'stty -icanon; echo pag""ing; head -c 1; stty icanon'; echo fin""ished`);
  await world.shows('a', 'paging');
  await world.sarkos('send', 'a', 'q');
  await world.shows('a', /finished\n.*[$#]/);
  await world.sarkos('keys', 'a', ...keys);
  await expect.poll(() => world.ls()).toEqual([]);
});
