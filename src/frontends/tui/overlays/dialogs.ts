import { printable } from '../../../projector/printable.ts';
import { drawBox } from '../draw/box.ts';
import { clip, columnsOf, widthOf } from '../draw/canvas.ts';
import { bold, dim } from '../draw/theme.ts';
import { edit, type Overlay } from './overlay.ts';

const WIDTH = 56;

export function askText(title: string, initial: string, done: (text: string) => void): Overlay {
  let text = initial;
  return {
    takesText: true,
    draw(canvas, area) {
      const whole = printable(text);
      const shown = columnsOf(whole, Math.max(0, widthOf(whole) - Math.min(WIDTH, area.cols - 4) + 1));
      const rect = drawBox(
        canvas,
        area,
        title,
        [shown, dim('Enter accepts, Ctrl-U clears, Esc cancels')],
        'centre',
        WIDTH,
      );
      return { rect, cursor: { x: rect.x + widthOf(shown), y: rect.y } };
    },
    press(key) {
      if (key === 'Enter' && text.trim()) done(text.trim());
      text = edit(text, key);
      return key !== 'Enter';
    },
  };
}

export function askSure(title: string, question: string, yes: () => void): Overlay {
  const lines = [clip(printable(question), 70), `${bold('y')} yes`, `${bold('n')} no`];
  const press = (key: string) => {
    if (key.toLowerCase() === 'y') yes();
    return false;
  };
  return {
    draw: (canvas, area) => ({ rect: drawBox(canvas, area, title, lines, 'centre') }),
    press,
    click: (row) => row < 1 || press(row === 1 ? 'y' : 'n'),
  };
}

/** Lines to read, in as many columns as fit, scrolling if they still do not. */
export function showLines(title: string, entries: string[]): Overlay {
  const width = Math.max(...entries.map(widthOf)) + 3;
  let top = 0;
  return {
    draw(canvas, area) {
      const columns = Math.max(1, Math.min(2, Math.floor((area.cols - 1) / width)));
      const height = Math.ceil(entries.length / columns);
      const cell = (text = '') => text + ' '.repeat(width - widthOf(text));
      const lines = Array.from({ length: height }, (_, y) =>
        Array.from({ length: columns }, (_, x) => cell(entries[x * height + y]))
          .join('')
          .trimEnd(),
      );
      const hidden = Math.max(0, height - (area.rows - 2));
      top = Math.max(0, Math.min(top, hidden));
      return {
        rect: drawBox(canvas, area, top < hidden ? `${title} (↓ for more)` : title, lines.slice(top), 'centre'),
      };
    },
    press(key) {
      top += Number(key === 'Down') - Number(key === 'Up');
      return key === 'Down' || key === 'Up';
    },
  };
}
