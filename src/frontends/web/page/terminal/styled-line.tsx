import { Component } from 'preact';
import { isWebLink } from './display.ts';

type Pen = { color?: string; background?: string; codes: number[] };

const PARTS = /\x1b\[([0-9;:]*)m|\x1b]8;;([^\x1b]*)\x1b\\|([^\x1b]+)/g;
/** Rules and padding that a program drew for its own width, which would each wrap to several lines. */
const FILLER = /([─━═╌▔▁▀▄ ])\1{11,}/g;

function indexed(index: number): string {
  if (index < 16) return `var(--c${index})`;
  const level = (step: number) => (step % 6 ? 55 + 40 * (step % 6) : 0);
  const cube = [36, 6, 1].map((unit) => level(Math.floor((index - 16) / unit)));
  return `rgb(${(index < 232 ? cube : Array(3).fill(8 + 10 * (index - 232))).join(' ')})`;
}

/** A row's every style starts from a reset, so one sequence is the whole pen. */
function penOf(params: string): Pen {
  const rest = params.split(';').map((each) => Number.parseInt(each, 10));
  const pen: Pen = { codes: [] };
  for (let code = rest.shift(); code !== undefined; code = rest.shift()) {
    const [tens, digit] = [Math.floor(code / 10), code % 10];
    if (![3, 4, 5, 9, 10].includes(tens) || code === 53) {
      pen.codes.push(code);
      continue;
    }
    const long = () => (rest.shift() === 5 ? indexed(rest.shift() ?? 0) : `rgb(${rest.splice(0, 3).join(' ')})`);
    const color = digit === 8 ? long() : indexed(tens > 5 ? digit + 8 : digit);
    if (tens !== 5) pen[tens % 3 ? 'background' : 'color'] = color;
  }
  const { color = 'var(--text)', background = 'var(--screen)' } = pen;
  return pen.codes.includes(7) ? { ...pen, color: background, background: color } : pen;
}

type Props = { ansi: string; found: boolean; squeezed: boolean };

/** One line of a pane as text that the browser can wrap, select and search. */
export class StyledLine extends Component<Props> {
  override shouldComponentUpdate({ ansi, found, squeezed }: Props): boolean {
    return ansi !== this.props.ansi || found !== this.props.found || squeezed !== this.props.squeezed;
  }

  render({ ansi, found, squeezed }: Props) {
    let [pen, link] = [penOf('0'), ''];
    const parts = [...ansi.trimEnd().matchAll(PARTS)].flatMap(([, params, uri, whole]) => {
      if (params !== undefined) pen = penOf(params);
      link = uri ?? link;
      if (!whole) return [];
      const text = squeezed ? whole.replace(FILLER, (_, char: string) => char.repeat(char === ' ' ? 4 : 36)) : whole;
      const kind = pen.background
        ? pen.color
          ? 'filled'
          : 'shaded'
        : pen.color?.startsWith('rgb')
          ? 'tinted'
          : 'plain';
      const look = {
        class: [kind, ...pen.codes.map((code) => `sgr${code}`)].join(' '),
        style: { '--ink': pen.color, '--paper': pen.background },
      };
      return isWebLink(link) ? (
        <a {...look} href={link} title={link} target="_blank" rel="noopener noreferrer">
          {text}
        </a>
      ) : (
        <span {...look}>{text}</span>
      );
    });
    return <div class={found ? 'line found' : 'line'}>{parts}</div>;
  }
}
