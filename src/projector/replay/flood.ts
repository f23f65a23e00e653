import type { Screen } from '../screen/screen.ts';
import { countPlain, cutAtLines } from './plain-lines.ts';

const STYLE = /\x1b\[[0-9;:]*m/g;
/** Waiting lines are looked over after this much has been added. */
const SHED_BYTES = 512 << 10;
/** Lines longer than this on average are parsed as they come, not kept waiting for a chance to skip them. */
const MAX_WAITING_BYTES_A_LINE = 400;

/** Whole plain lines. */
type Piece = { bytes: Buffer; lines: number };

/** What to write in place of skipped plain lines to leave the same pen and column. */
function standIn(skipped: Buffer[]): Piece {
  // A style only overwrites fields of the pen, so of equal ones the last is enough, and none before a reset counts.
  const styles = new Set<string>();
  const from = Math.max(
    0,
    skipped.findLastIndex((bytes) => bytes.includes('\x1b[0m')),
  );
  for (const bytes of skipped.slice(from)) {
    const start = Math.max(bytes.lastIndexOf('\x1b[0m'), bytes.indexOf(0x1b));
    for (const [style] of start < 0 ? [] : bytes.toString('latin1', start).matchAll(STYLE)) {
      styles.delete(style);
      styles.add(style);
    }
  }
  return { bytes: Buffer.from(`${[...styles].join('')}\r\n`, 'latin1'), lines: 1 };
}

/** The same pieces, with a stand-in for all before the last CR LF that has at least `needed` lines after it. */
function shortened(pieces: Piece[], needed: number): Piece[] {
  let after = 0;
  for (let index = pieces.length - 1; index >= 0; index--) {
    const { bytes, lines } = pieces[index] as Piece;
    // `end` is just after a line feed that has `kept` of this piece's lines after it.
    for (let end = bytes.length, kept = 0; after + lines > needed && kept < lines; kept++) {
      if (after + kept >= needed && bytes[end - 2] === 0x0d) {
        const skipped = [...pieces.slice(0, index).map((piece) => piece.bytes), bytes.subarray(0, end)];
        return [standIn(skipped), { bytes: bytes.subarray(end), lines: kept }, ...pieces.slice(index + 1)];
      }
      end = bytes.lastIndexOf(0x0a, end - 2) + 1;
    }
    after += lines;
  }
  return pieces;
}

/**
 * The shortcut for floods. Plain lines wait here on their way to a screen. Once enough of them follow a point to fill
 * the screen and the scrollback, nothing before that point can be seen, and all that is left of it is the pen.
 */
export class Flood {
  private pieces: Piece[] = [];
  /** The line that has not ended. */
  private rest: Buffer[] = [];
  private addedBytes = 0;
  private keptBytes = 0;

  constructor(
    private readonly scrollbackRows: number,
    private readonly shedBytes = SHED_BYTES,
  ) {}

  get isWaiting(): boolean {
    return this.pieces.length > 0;
  }

  add(screen: Screen, chunk: Uint8Array): void {
    const { head, body, tail, lines } = cutAtLines(chunk);
    if (head.length) {
      const line = Buffer.concat([...this.rest.splice(0), head]);
      this.take(screen, { bytes: line, lines: countPlain(line) });
      if (body.length) this.take(screen, { bytes: body, lines });
    }
    this.rest.push(tail);
    this.addedBytes += chunk.length;
    if (!this.isWaiting && !head.length) this.drain(screen);
    else if (this.addedBytes >= Math.max(this.shedBytes, this.keptBytes / 2)) this.shed(screen);
  }

  /** Writes all that is waiting. */
  drain(screen: Screen): void {
    const parts = this.parts(screen, this.scrollbackRows);
    [this.pieces, this.rest, this.addedBytes, this.keptBytes] = [[], [], 0, 0];
    for (const part of parts) screen.write(part);
  }

  /** What to write to bring a screen, and so many rows of its scrollback, up to date. */
  parts(screen: Screen, scrollbackRows: number): Buffer[] {
    const pieces = shortened(this.pieces, linesToFill(screen, scrollbackRows));
    return [...pieces.map(({ bytes }) => bytes), ...this.rest];
  }

  private take(screen: Screen, piece: Piece): void {
    if (piece.lines >= 0 && (this.isWaiting || screen.scrollsPlainly)) this.pieces.push(piece);
    else {
      this.drain(screen);
      screen.write(piece.bytes);
    }
  }

  private shed(screen: Screen): void {
    const needed = linesToFill(screen, this.scrollbackRows);
    this.pieces = shortened(this.pieces, needed);
    this.addedBytes = 0;
    this.keptBytes = [...this.pieces.map(({ bytes }) => bytes), ...this.rest].reduce(
      (sum, { length }) => sum + length,
      0,
    );
    if (this.keptBytes > needed * MAX_WAITING_BYTES_A_LINE) this.drain(screen);
  }
}

/** One screenful clears what was under the cursor, and another is still on display at the end. */
const linesToFill = (screen: Screen, scrollbackRows: number) => scrollbackRows + 2 * screen.terminal.rows;
