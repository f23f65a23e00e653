import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { damagedFolder } from '../../src/journal/salvage.ts';
import { unlessAbsent } from '../../src/platform/files.ts';
import { findPaths } from '../../src/platform/paths.ts';
import { Client } from '../../src/protocol/client.ts';
import type { Random } from '../simulation/random.ts';
import { type AgentWorld, KINDS } from '../world/agent-world.ts';
import { Commands } from './commands.ts';
import { Printer } from './printer.ts';
import type { Tally } from './tally.ts';
import { Volume } from './volume.ts';

/** At most 96 MB. Each pause lets the pane rest, which stores a checkpoint and deletes the output before it. */
const FLOOD = 'for n in {1..12}; do cat ~/flood; sleep 0.15; done\r';
const until = <T>(found: () => T | Promise<T>) => vi.waitUntil(found, { timeout: 60_000, interval: 10 });

/** The first cut falls while the journal is created, and later ones during a restore. */
function kindOf(cut: number): keyof Tally['cuts'] {
  if (cut === 0 || cut % 4 === 3) return 'start';
  if (cut % 12 === 2) return 'agent';
  return cut % 4 === 0 ? 'load' : 'flood';
}

/** Cuts the power of one daemon's disk over and over. A sleep here chooses the moment of a cut, and awaits nothing. */
export class PowerCuts {
  private readonly tally: Tally = {
    cuts: { start: 0, load: 0, flood: 0, agent: 0 },
    ...{ inCompaction: 0, commands: 0, conversations: 0, verified: 0, repairedAt: [], lossesMs: [], failures: [] },
  };
  private readonly volume: Volume;
  private readonly commands: Commands;
  private readonly printers: Printer[];
  private cut = 0;
  private startMs = 400;
  private lastKept: string | null | undefined;
  /** What the next full start has to show. */
  private owed: { cutAt: number; sessionId?: string } | null = null;

  /** A conversation id must outlive a cut that comes `graceMs` after it was first listed. */
  constructor(
    private readonly world: AgentWorld,
    private readonly random: Random,
    private readonly graceMs: number,
  ) {
    this.volume = new Volume(join(world.root, 'image'), world.data);
    onTestFinished(() => world.killAll().finally(() => this.volume.close()));
    world.write(
      'flood',
      randomBytes(6 << 20)
        .toString('base64')
        .replace(/.{100}/g, '$&\n'),
    );
    this.commands = new Commands('p1', world.project, random);
    this.printers = ['p2', 'p3'].map((pane) => new Printer(world, pane));
  }

  async run(count: number): Promise<Tally> {
    this.volume.mount();
    for (; this.cut < count; this.cut++) {
      const kind = kindOf(this.cut);
      this.tally.cuts[kind]++;
      await (kind === 'start' ? this.cutStart() : this.cutLoad(kind));
      await until(() => this.volume.unmount());
      this.volume.mount();
      // The first cut may leave no journal to verify.
      if (this.cut > 0) await this.verify();
    }
    const client = await this.start();
    await this.audit(client);
    client.close();
    return { ...this.tally, commands: this.commands.acknowledged };
  }

  private spawnDaemon(): ChildProcess {
    const program = join(this.world.package, 'dist/sarkosd.cjs');
    return spawn(process.execPath, [program], { env: this.world.env, stdio: ['ignore', 'ignore', 'pipe'] });
  }

  private async start(): Promise<Client> {
    const began = performance.now();
    const daemon = this.spawnDaemon();
    const printed = daemon.stderr?.toArray();
    const client = await until(() => daemon.exitCode !== null || Client.connect(findPaths(this.world.env).socket));
    if (client === true) throw new Error(`the daemon did not start after ${this.cut} cuts: ${await printed}`);
    await client.request('status', {});
    this.startMs = performance.now() - began;
    const damaged = damagedFolder(findPaths(this.world.env).journal);
    const kept = unlessAbsent(() => readdirSync(damaged).sort().at(-1));
    if (kept && kept !== this.lastKept) this.tally.repairedAt.push(this.cut - 1);
    this.lastKept = kept;
    return client;
  }

  private async cutStart(): Promise<void> {
    this.spawnDaemon();
    // Much of a start is Node loading the program, and shells go on starting after it.
    await sleep(this.startMs * (0.5 + this.random(100) / 100));
    await this.cutPower();
  }

  private async cutLoad(kind: 'load' | 'flood' | 'agent'): Promise<void> {
    const client = await this.start();
    if (this.owed) await this.audit(client);
    else
      for (const name of ['0', 'one', 'two', 'flood']) await client.request('open', { name, cwd: this.world.project });

    for (const printer of this.printers) await printer.start(client, this.cut);
    await until(() => this.printers.every((printer) => printer.printed().length));
    if (kind === 'flood') await client.request('input', { pane: 'flood', data: Buffer.from(FLOOD) });
    const commanding = expect(this.command(client)).rejects.toThrow();
    const sessionId = kind === 'agent' ? await this.converse(client) : undefined;
    await sleep(sessionId ? this.graceMs : 100 + this.random(kind === 'flood' ? 1400 : 600));
    if (client.socket.destroyed) this.fail('the daemon ended before the cut');
    this.owed = { cutAt: await this.cutPower(), sessionId };
    await commanding;
  }

  /** Ends only when the daemon does. */
  private async command(client: Client): Promise<never> {
    for (;;) {
      await this.commands.next(client);
      // With no pauses, the commands' own syncs would carry all output to the disk early.
      await sleep(this.random(4) ? 0 : this.random(400));
    }
  }

  /** Starts a real agent, and returns its conversation's id as soon as that is listed. */
  private async converse(client: Client): Promise<string> {
    const { pane } = await client.request('open', { name: 'agent', cwd: this.world.project });
    const kind = KINDS[this.tally.cuts.agent % KINDS.length];
    await client.request('input', { pane, data: Buffer.from(`${kind} hello\r`) });
    return until(async () => (await client.request('list', {})).find(({ id }) => id === pane)?.agent?.sessionId);
  }

  private async cutPower(): Promise<number> {
    const log = this.world.read(join(this.world.data, 'journal/LOG'));
    const lastStep = log.match(/Compacting|compacted to|table #\d+: (started|\d+ bytes)/g)?.at(-1) ?? '';
    const cutAt = this.volume.cut();
    if (/Compacting|started/.test(lastStep)) this.tally.inCompaction++;
    await this.world.killAll();
    return cutAt;
  }

  private async audit(client: Client): Promise<void> {
    if (!this.owed) return;
    const { cutAt, sessionId } = this.owed;
    const panes = await client.request('list', {});
    for (const lost of this.commands.lostFrom(panes)) this.fail(`${lost} is lost`);
    if (sessionId) {
      const pane = panes.find(({ name }) => name === 'agent');
      this.tally.conversations++;
      if (pane?.agent?.sessionId !== sessionId) this.fail(`the conversation ${sessionId} is lost`);
      if (pane) await client.request('close', { pane: pane.id });
    }
    const losses = await Promise.all(this.printers.map((printer) => printer.lossMs(client, cutAt)));
    this.tally.lossesMs.push(Math.round(Math.max(...losses)));
  }

  private async verify(): Promise<void> {
    const { code, stdout, stderr } = await this.world.run('journal', 'verify');
    this.tally.verified++;
    if (code) this.fail(`journal verify exited with ${code}: ${stdout}${stderr}`);
  }

  private fail(problem: string): void {
    this.tally.failures.push(`at cut ${this.cut}: ${problem}`);
  }
}
