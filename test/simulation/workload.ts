import type { Life } from './life.ts';
import type { Random } from './random.ts';

const size = { cols: 30, rows: 5 };

export function open(life: Life, pane: string): void {
  const how = { place: { folder: '/' }, private: false, command: null, rerun: false };
  life.record({ type: 'pane.opened', pane, name: pane, cwd: '/', ...size, ...how });
  life.record({ type: 'pane.started', pane, pid: 1, shell: 'sh', ...size, divider: null });
}

export function print(life: Life, pane: string, text: string): void {
  life.record({ type: 'output', pane, data: Buffer.from(text) });
}

const lines = (label: string, count: number) =>
  Array.from({ length: count }, (_, n) => `\x1b[3${n % 8}m${label}.${n}\r\n`).join('');

/** Brings p1 to where each further checkpoint deletes an old one, with its output and its pages. */
export async function age(life: Life): Promise<void> {
  for (const pane of ['p1', 'p2', 'p3']) open(life, pane);
  print(life, 'p1', '\0'.repeat(2100 << 10));
  for (let round = 0; round < 8; round++) {
    print(life, 'p1', lines(`old${round}`, 80));
    await life.rest('p1');
  }
  await life.rest('p3');
  await life.acknowledge();
}

/** Commands, output and checkpoints. None is waited for, so they overlap, and no fault changes what is recorded. */
export async function work(life: Life, random: Random, steps: number): Promise<void> {
  const pending: Promise<unknown>[] = [];
  for (let step = 0; step < steps; step++) {
    const pane = random(3) ? 'p1' : 'p2';
    print(life, pane, lines(`new${step}`, random(60)));
    const choice = random(6);
    if (choice === 0) life.record({ type: 'pane.resized', pane, cols: 20 + random(20), rows: 3 + random(5) });
    if (choice === 1) life.record({ type: 'layout.renamed', target: 'pane', pane, name: `name${step}` });
    if (choice === 2) open(life, `p${step + 4}`);
    if (choice <= 2) pending.push(life.acknowledge());
    if (choice >= 4) pending.push(life.rest(pane));
    if (step === steps >> 1) {
      life.record({ type: 'pane.closed', pane: 'p3' });
      pending.push(life.erase('p3'));
    }
    // A rare long pause lets the journal catch up while there is still work to come.
    await life.clock.sleep(random(10) ? random(60) : 1200);
  }
  await Promise.all(pending);
}

/** What a daemon does first after a start. */
export async function restore(life: Life): Promise<void> {
  life.record({ type: 'boot', bootId: 'next', version: '0', pid: 2 });
  for (const pane of ['p1', 'p2']) {
    life.record({ type: 'pane.started', pane, pid: 3, shell: 'sh', ...size, divider: 'restored' });
    print(life, pane, lines('again', 3));
  }
  await life.acknowledge();
}
