const LEVELS = ['\x1b[32mINFO ', '\x1b[36mDEBUG', '\x1b[33mWARN ', '\x1b[1;31mERROR'];
const WORDS = 'request cache worker socket queue retry commit index session upload parsed closed slow ready'.split(' ');

/** An endless coloured log, the same in every run. Each line fits in 120 columns. */
export function* logLines(): Generator<string, never> {
  let seed = 1;
  const random = (below: number) => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % below;
  };
  const word = () => WORDS[random(WORDS.length)];
  for (let time = Date.UTC(2025, 0); ; time += random(50)) {
    const source = `\x1b[2m${new Date(time).toISOString()}\x1b[0m ${LEVELS[random(LEVELS.length)]}\x1b[0m`;
    const message = Array.from({ length: 4 + random(5) }, word).join(' ');
    yield `${source} \x1b[34m${word()}\x1b[0m ${message} id=${random(1 << 30).toString(16)}\n`;
  }
}

export function logOf(length: number): string {
  const lines = logLines();
  return Array.from({ length }, () => lines.next().value).join('');
}
