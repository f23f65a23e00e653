import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const gc: (options?: { type: 'minor' }) => void = runInNewContext('gc');

/** Returns a function that counts bytes of buffers, and collects this thread's garbage after every so many. */
export function collectEvery(limit: number, what: 'young' | 'all'): (bytes: number) => void {
  let uncollected = 0;
  return (bytes) => {
    uncollected += bytes;
    if (uncollected < limit) return;
    uncollected = 0;
    // Node 20 takes any argument for a request of a minor collection.
    if (what === 'young') gc({ type: 'minor' });
    else gc();
  };
}
