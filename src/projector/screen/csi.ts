import type { Terminal } from '@xterm/headless';
import { clusterAt } from './row.ts';
import { COMBINED, coreOf, type Grid, WORDS } from './xterm.ts';

type Handled = Pick<Terminal, 'cols' | 'rows' | 'parser'>;
type RawParser = {
  registerCsiHandler(id: { final: string }, handler: (params: { params: Int32Array }) => boolean): void;
};

const MAX_REPEAT = 65_535;

/** Runs `before` ahead of xterm.js's own handler. It may change the first parameter in place. */
export function beforeCsi(terminal: Handled, final: string, before: (params: Int32Array) => void): void {
  (coreOf(terminal)._inputHandler._parser as unknown as RawParser).registerCsiHandler({ final }, ({ params }) => {
    before(params);
    return false;
  });
}

/** xterm.js loops as often as these sequences say, up to two thousand million times. */
export function limitCounts(terminal: Handled): void {
  const clamp = (finals: string, limit: () => number) => {
    for (const final of finals) {
      beforeCsi(terminal, final, (params) => {
        params[0] = Math.min(params[0] ?? 0, limit());
      });
    }
  };
  clamp('LMST^', () => terminal.rows);
  clamp('IZ', () => terminal.cols);
  clamp('b', () => Math.floor(MAX_REPEAT / trimLastCluster(coreOf(terminal).buffers.active)));
}

/** Cuts the cluster that a repeat would copy down to what is stored of it, and returns its length. */
function trimLastCluster(grid: Grid): number {
  const line = grid.lines.get(grid.y);
  let length = 1;
  for (const x of [grid.x - 2, grid.x - 1]) {
    if (!((line._data[x * WORDS] ?? 0) & COMBINED)) continue;
    line._combined[x] = clusterAt(line, x);
    length = Math.max(length, line._combined[x].length);
  }
  return length;
}
