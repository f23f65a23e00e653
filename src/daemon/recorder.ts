import { isDeepStrictEqual } from 'node:util';
import { BehaviorSubject, Subject } from 'rxjs';
import { type Event, type Fact, isControl, isScreen, type Stamp } from '../journal/events.ts';
import { type Clock, Journal } from '../journal/journal.ts';
import { keyOf, MANIFESTS, type Range, TAILS, within } from '../journal/keys.ts';
import { type Damage, foldControl, Reader } from '../journal/reader.ts';
import type { Stores } from '../journal/store.ts';
import { evolve } from '../projector/manifest/evolve.ts';
import { emptyManifest, type Manifest, type Pane, paneIn } from '../projector/manifest/manifest.ts';
import { redact } from '../projector/redact.ts';

/** At most this many control events are replayed at a start. */
const CHECKPOINT_EVERY = 500;
const ARCHIVE_AT = 50;
/** While the disk fails, at most this many control events wait for it. A checkpoint then takes their place. */
const MAX_UNWRITTEN = 20_000;

const checkpointOf = (manifest: Manifest) => ({ key: keyOf(MANIFESTS, manifest.seq), value: manifest });

/** The one way that anything changes: a fact becomes an event, which is journaled and folded into the manifest. */
export class Recorder {
  readonly manifest$: BehaviorSubject<Manifest>;
  /** Every event that is stored. */
  readonly events$ = new Subject<Event>();
  private unwritten = 0;
  private readonly privatePanes: Set<string>;

  private constructor(
    readonly journal: Journal,
    readonly reader: Reader,
    private readonly tails: Map<Range, number>,
    manifest: Manifest,
    private sinceCheckpoint: number,
    private readonly checkpointEvery: number,
  ) {
    this.manifest$ = new BehaviorSubject(manifest);
    this.privatePanes = new Set(
      [...manifest.panes, ...manifest.closed].filter((pane) => pane.private).map(({ id }) => id),
    );
  }

  static async open(
    stores: Stores,
    clock: Clock,
    onDamage: (damage: Damage) => void,
    checkpointEvery = CHECKPOINT_EVERY,
  ) {
    const reader = new Reader(stores, onDamage);
    const [tails, { state, replayed }] = await Promise.all([
      reader.tails(),
      foldControl(reader, evolve, emptyManifest),
    ]);
    return new Recorder(new Journal(stores, tails, clock), reader, tails, state, replayed, checkpointEvery);
  }

  get manifest(): Manifest {
    return this.manifest$.value;
  }

  pane(id: string): Pane | undefined {
    return paneIn(this.manifest, id);
  }

  isPrivate(pane: string): boolean {
    return this.privatePanes.has(pane);
  }

  record<F extends Fact>(fact: F): F & Stamp {
    if (fact.type === 'pane.opened' && fact.private) this.privatePanes.add(fact.pane);
    const event = this.journal.stamp(this.redacted(fact));
    const control = isControl(event);
    if (!control && isScreen(event) && this.isPrivate(event.pane)) return event;
    this.journal.append(event);
    this.events$.next(event);
    if (control) this.fold(event);
    return event;
  }

  /** Records an observation that is made over and over, only when it changes something. */
  recordNews(fact: Fact): void {
    const next = evolve(this.manifest, { ...this.redacted(fact), seq: 0, time: 0 });
    if (!isDeepStrictEqual({ ...next, seq: this.manifest.seq }, this.manifest)) this.record(fact);
  }

  /** Stops expecting events in a range that is about to be deleted whole. A later event there starts it afresh. */
  async dropRange(range: Range): Promise<boolean> {
    if (!(await this.journal.sync())) return false;
    this.tails.delete(range);
    return this.journal.clear(within(TAILS + range));
  }

  checkpoint(): Promise<boolean> {
    this.sinceCheckpoint = 0;
    return this.journal.put([checkpointOf(this.manifest)]);
  }

  private redacted<F extends Fact>(fact: F): F {
    return 'pane' in fact && this.isPrivate(fact.pane) ? redact(fact, fact.pane) : fact;
  }

  private fold(event: Event): void {
    this.manifest$.next(evolve(this.manifest, event));
    const { past } = this.manifest;
    if (past.length >= ARCHIVE_AT) this.record({ type: 'history.archived', conversations: past });
    if (++this.sinceCheckpoint >= this.checkpointEvery) void this.checkpoint();
    this.unwritten = this.journal.health$.value.state === 'behind' ? this.unwritten + 1 : 0;
    if (this.unwritten < MAX_UNWRITTEN) return;
    this.unwritten = 0;
    const base = this.manifest;
    this.record({ type: 'journal.trimmed', upTo: base.seq });
    this.journal.supersede(base.seq, [base, this.manifest].map(checkpointOf));
  }
}
