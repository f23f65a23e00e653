import type { ScreenFact } from '../../journal/events.ts';
import { printable } from '../printable.ts';
import { ansiOf, joinRows, RESET, usedRows } from './row.ts';
import { Screen, type Scrollback } from './screen.ts';
import { blanked } from './state.ts';

/** Not the whole width, so that it stays on one row when the pane is made narrower. */
const DIVIDER_COLS = 56;

const utf8 = (text: string) => new TextEncoder().encode(text);
/** CAN abandons a half-received sequence. */
const note = (text: string) => `\x18${RESET}\x1b[2m${printable(text)}${RESET}\r\n`;

/** The fold that gives a pane's screen. The daemon's replay buffers and every viewer run this same one. */
export function evolveScreen(screen: Screen, fact: ScreenFact, scrollback?: Scrollback): Screen {
  switch (fact.type) {
    case 'output':
      screen.write(fact.data);
      return screen;
    case 'output.dropped':
      screen.write(utf8(`\x18\r\n${note('[some output is missing here]')}`));
      return screen;
    case 'pane.noted':
      screen.write(utf8(note(fact.text)));
      return screen;
    case 'pane.resized':
      screen.resize(fact.cols, fact.rows);
      return screen;
    case 'pane.cleared':
      return Screen.load(blanked(screen.save()), scrollback);
    case 'pane.touched':
      return screen;
    case 'pane.started': {
      // The old text is drawn into a new terminal as text and styles alone, so no mode survives.
      const next = new Screen(fact.cols, fact.rows, scrollback);
      const lines = joinRows([...screen.coveredRows(), ...usedRows(screen.rows())], ansiOf);
      next.write(utf8(lines.map((line) => `${line}\r\n`).join('')));
      if (fact.divider !== null)
        next.write(utf8(note(`── ${fact.divider} `.padEnd(Math.min(fact.cols, DIVIDER_COLS), '─'))));
      return next;
    }
  }
}
