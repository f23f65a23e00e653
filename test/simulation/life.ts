import { Recorder } from '../../src/daemon/recorder.ts';
import { Slot } from '../../src/daemon/replay/slot.ts';
import { ReplayStorage } from '../../src/daemon/replay/storage.ts';
import { type Event, type Fact, isControl, isScreen, type ScreenEvent } from '../../src/journal/events.ts';
import type { Damage } from '../../src/journal/reader.ts';
import { capture } from '../../src/projector/replay/capture.ts';
import { SimulatedClock } from './clock.ts';
import { Disk, type Fault, type Image } from './disk.ts';
import { seeded } from './random.ts';

export const SCROLLBACK = 300;
const CHECKPOINT_EVERY = 5;

/** What an observer with a perfect memory knows. Events up to `acknowledged` were said to be on the disk. */
export type Ledger = { control: Event[]; screens: Record<string, ScreenEvent[]>; acknowledged: number };

/** The journal and the replay buffers of one daemon, wired as in the real one, from its start until the power goes. */
export class Life {
  readonly clock = new SimulatedClock();
  readonly disk: Disk;
  readonly ledger: Ledger;
  readonly damage: Damage[] = [];
  /** Faults of replay buffers, other than the injected ones. */
  readonly surprises: unknown[] = [];
  recorder!: Recorder;
  private storage!: ReplayStorage;
  private readonly slots = new Map<string, Slot>();

  constructor(image: Image, past: Ledger, seed: number, fault?: Fault) {
    this.disk = new Disk(image, this.clock, seeded(seed), fault);
    const screens = Object.fromEntries(Object.entries(past.screens).map(([pane, events]) => [pane, [...events]]));
    this.ledger = { ...past, control: [...past.control], screens };
  }

  /** A start that cannot read the disk is tried again, as a service manager would. */
  async start(): Promise<void> {
    try {
      const onDamage = (damage: Damage) => this.damage.push(damage);
      this.recorder = await Recorder.open(this.disk.stores, this.clock, onDamage, CHECKPOINT_EVERY);
    } catch (error) {
      if (!isInjected(error)) throw error;
      return this.clock.sleep(1000).then(() => this.start());
    }
    this.storage = new ReplayStorage(this.recorder);
    this.recorder.events$.subscribe((event) => {
      if (isControl(event)) this.ledger.control.push(event);
    });
  }

  record(fact: Fact): void {
    const event = this.recorder.record(fact);
    if (!isScreen(event)) return;
    this.ledger.screens[event.pane] ??= [];
    this.ledger.screens[event.pane]?.push(event);
    void this.slot(event.pane).add([event]);
  }

  async acknowledge(): Promise<void> {
    const { journal } = this.recorder;
    const seq = journal.lastSeq;
    if (await journal.sync()) this.ledger.acknowledged = Math.max(this.ledger.acknowledged, seq);
  }

  rest = (pane: string): Promise<boolean> => this.slot(pane).rest();

  /** A pane's scrollback and screen, and the last event in them. */
  read(pane: string): Promise<{ seq: number; text: string }> {
    return this.slot(pane).read(async (buffer, rows) => ({
      seq: buffer.seq,
      text: capture(buffer.settle(), await rows(), true),
    }));
  }

  erase(pane: string): Promise<boolean> {
    delete this.ledger.screens[pane];
    return this.storage.erase(pane);
  }

  private slot(pane: string): Slot {
    const { storage } = this;
    const host = {
      checkpoint: storage.checkpoint.bind(storage),
      tail: storage.tail.bind(storage),
      pages: storage.pages.bind(storage),
      save: storage.save.bind(storage),
      sync: () => this.recorder.journal.sync(),
    };
    const onFault = (error: unknown) => isInjected(error) || this.surprises.push(error);
    const slot = this.slots.get(pane) ?? new Slot(pane, SCROLLBACK, host, onFault);
    this.slots.set(pane, slot);
    return slot;
  }
}

const isInjected = (error: unknown) => error instanceof Error && error.message.startsWith('injected');
