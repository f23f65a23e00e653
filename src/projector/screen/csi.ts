import type { Terminal } from '@xterm/headless';
import { coreOf } from './xterm.ts';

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
  clamp('b', () => MAX_REPEAT);
}
