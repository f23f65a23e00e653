import { beforeAll, describe, expect, test } from 'vitest';
import { runs } from '../projector/generators/runs.ts';
import { audit, plainFold } from './audit.ts';
import { BLANK, type Fault, type Image, OUTAGE_MS } from './disk.ts';
import { type Ledger, Life } from './life.ts';
import { seeded } from './random.ts';
import { age, restore, work } from './workload.ts';

const STEPS = 24;
const { seed: firstSeed, numRuns } = runs(1);
const seeds = Array.from({ length: numRuns }, (_, n) => firstSeed + n);

let aged: { image: Image; ledger: Ledger };

beforeAll(async () => {
  const life = new Life(BLANK, { control: [], screens: {}, acknowledged: 0 }, 0);
  await life.clock.run(life.start().then(() => age(life)));
  aged = { image: life.disk.image(), ledger: life.ledger };
});

/** After a fault that passes, everything must reach the disk with nobody asking for it. */
async function live(life: Life, seed: number): Promise<void> {
  await life.start();
  await work(life, seeded(seed), STEPS);
  await life.clock.sleep(2 * OUTAGE_MS);
  expect(life.recorder.journal.health$.value, 'it has not caught up').toEqual({ state: 'ok' });
  life.ledger.acknowledged = life.recorder.journal.lastSeq;
}

/** Lives through a fault, loses power, and then must start rightly twice: the second time with new events on top. */
async function simulate(seed: number, fault?: Fault): Promise<string[]> {
  let life = new Life(aged.image, aged.ledger, seed, fault);
  await life.clock.run(live(life, seed));
  const { operations } = life.disk;
  expect([...life.damage, ...life.surprises]).toEqual([]);
  for (const next of [restore, undefined]) {
    const image = life.disk.image();
    const reborn = new Life(image, life.ledger, seed);
    await reborn.clock.run(audit(reborn, image).then(() => next?.(reborn)));
    life = reborn;
  }
  return operations;
}

async function failEach(seed: number, kind: Fault['kind']): Promise<void> {
  const operations = await simulate(seed);
  expect(new Set(operations)).toEqual(new Set(['scan', 'write', 'clear', 'compact']));
  for (const [index, operation] of operations.entries()) {
    await simulate(seed, { kind, at: index + 1 }).catch((cause: Error) => {
      throw new Error(`${kind} at operation ${index + 1}, a ${operation}: ${cause.message}`, { cause });
    });
  }
}

describe.each(seeds)('with seed %i', (seed) => {
  test('a passing error at any operation loses nothing', () => failEach(seed, 'error'));
  test('an outage from any operation on loses nothing', () => failEach(seed, 'outage'));
  test('a power cut at any operation loses nothing acknowledged', () => failEach(seed, 'cut'));
});

test('the checks catch a store that hides a failed write', async () => {
  await expect(failEach(firstSeed, 'lie')).rejects.toThrow(/lie at operation \d+, a write: .*(is lost|copy is ahead)/);
});

test('a screen that could not be read during an outage is whole again after it', async () => {
  const life = new Life(aged.image, aged.ledger, firstSeed);
  const story = async () => {
    await life.start();
    life.disk.failsUntil = life.clock.now() + OUTAGE_MS;
    await restore(life);
    expect(await life.rest('p1')).toBe(false);
    await life.clock.sleep(2 * OUTAGE_MS);
    expect(await life.rest('p1')).toBe(true);
    expect((await life.read('p1')).text).toBe(plainFold(life.ledger.screens.p1 ?? []));
  };
  await life.clock.run(story());
});
