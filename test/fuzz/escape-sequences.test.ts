import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Typing } from '../../src/daemon/pane/typing.ts';
import { Flood } from '../../src/projector/replay/flood.ts';
import { countPlain } from '../../src/projector/replay/plain-lines.ts';
import { scan } from '../../src/projector/replay/signals.ts';
import { Screen } from '../../src/projector/screen/screen.ts';
import { runs } from '../projector/generators/runs.ts';
import { expectCheap, filled } from './cost.ts';

const piece = fc.constantFrom(
  ...['\x1b', '\x1b[', '\x1b]', '\x1b]0;', '\x1b]7501;', '\x1bP$q', '\x1b\\', '\x07', '\x18', '\x1b[0m', '\x1b[31m'],
  ...['\x1b[200~', '\x1b[201~', '\x1b[M', '\r\n', '\n', '\r', '1', ';', '?', ' ', 'c', 'm', 'exit', '\xc2', '\x9b'],
);
const soup = (maxLength: number) => fc.array(piece, { maxLength, size: 'max' }).map((pieces) => pieces.join(''));
const bytesOf = (text: string) => Buffer.from(text, 'latin1');

test('signals and queries are found wherever the output is cut', () => {
  const property = fc.property(soup(40), fc.nat(), (text, n) => {
    const at = n % (text.length + 1);
    const first = scan('', text.slice(0, at));
    const second = scan(first.carry, text.slice(at));
    const whole = scan('', text);
    expect([...first.signals, ...second.signals]).toEqual(whole.signals);
    expect(first.asks || second.asks).toBe(whole.asks);
  });
  fc.assert(property, runs(5000));
});

test('a sequence that never ends is not carried for ever', () => {
  const property = fc.property(soup(3), piece, (opening, unit) => {
    let carry = scan('', opening).carry;
    for (let chunk = 0; chunk < 5; chunk++) carry = scan(carry, filled(unit, 4000)).carry;
    expect(carry.length).toBeLessThan(10_000);
  });
  fc.assert(property, runs(300));
});

test('lines count as plain only if their every control is one that a flood may skip', () => {
  const line = fc.oneof(fc.constantFrom('a\r\n', '\x1b[31mb\r\n', 'c\n'), soup(2));
  const property = fc.property(fc.array(line), (parts) => {
    const text = `${parts.join('')}\n`;
    const bare = text.replace(/\x1b\[[0-9;:]*[mK]/g, ' ');
    const isPlain = !/[\x00-\x06\x0b\x0c\x0e-\x1f]|\xc2[\x80-\x9f]/.test(bare);
    expect(countPlain(bytesOf(text))).toBe(isPlain ? text.split('\n').length - 1 : -1);
  });
  fc.assert(property, runs(2000));
});

function scanEveryWay(text: string): void {
  scan('', text);
  countPlain(bytesOf(text));
  new Typing().read(bytesOf(text));
}

test('no repeated pattern makes a scan quadratic', () => {
  const unit = soup(5).filter((text) => text !== '');
  const property = fc.property(soup(3), unit, (opening, repeated) =>
    expectCheap(() => scanEveryWay(opening + filled(repeated, 256 << 10))),
  );
  fc.assert(property, { ...runs(150), endOnFailure: true });
});

test('many short runs with no carriage return are scanned in linear time', () => {
  expectCheap(() => scanEveryWay(filled('\n\n\n\n\n\x18', 512 << 10)));
  const [flood, screen] = [new Flood(10_000), new Screen(80, 24)];
  expectCheap(() => flood.add(screen, bytesOf(filled('\n', 1 << 20))));
});

test('nothing in a paste of any length is taken for a submitted line', () => {
  const text = soup(8).filter((unit) => unit !== '' && !unit.includes('\x1b[201~'));
  const length = fc.oneof(fc.nat(10_000), fc.integer({ min: 4080, max: 4100 }));
  const property = fc.property(text, length, (unit, size) => {
    const paste = `\x1b[200~${filled(unit, size).slice(0, size)}\x1b[201~`;
    expect(new Typing().read(bytesOf(paste))).toEqual([]);
    expect(new Typing().read(bytesOf(`${paste}\r`))).toEqual(['line']);
  });
  fc.assert(property, runs(500));
});

test('whatever was typed before, an interrupt and then "exit" is an exit', () => {
  const property = fc.property(fc.array(fc.oneof(soup(10).map(bytesOf), fc.uint8Array())), (inputs) => {
    const typing = new Typing();
    for (const input of inputs) typing.read(input);
    expect(typing.read(bytesOf('\x03exit\r'))).toEqual(['interrupt', 'exit']);
  });
  fc.assert(property, runs(1000));
});
