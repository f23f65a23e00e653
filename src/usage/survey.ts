import { Follower } from '../agents/follow.ts';
import type { Conversation } from '../journal/events.ts';
import { messageOf } from '../platform/files.ts';
import type { Processes } from '../platform/processes.ts';
import { type AgentStatus, type Manifest, paneIn, statusOf } from '../projector/manifest/manifest.ts';
import { listPanes } from '../projector/views.ts';
import { codexCommands } from './codex-commands.ts';
import { type Cost, costOf, type Prices } from './cost.ts';
import { type Load, LoadMeter } from './load.ts';
import { allTokens, noTotals, type Totals, tally } from './totals.ts';

/** An agent as `sarkos top --json` gives it. */
export type UsageRow = Load & {
  pane: string;
  name: string;
  kind: string;
  sessionId: string | null;
  status: AgentStatus;
  model: string | null;
  tokens: { input: number; cached: number; output: number };
  /** The part of `tokens.input` that was written to a cache. */
  cacheWriteTokens: number;
  turns: number;
  toolCalls: number;
  webSearches: number;
  cost: Cost | null;
  /** Why the counts are missing. */
  problem: string | null;
};

type Account = { follower: Follower | null; totals: Totals; problem: string | null };

/** Brings an account up to date. A fault stays in its own row, and the next reading starts afresh. */
async function update(conversation: Conversation, account?: Account): Promise<Account> {
  try {
    const follower = account?.follower ?? (await Follower.open(conversation));
    if (!follower) {
      const problem = conversation.sessionId ? `Sarkos cannot read the usage of ${conversation.kind}` : null;
      const unknown = conversation.candidates && 'its conversation is not identified';
      return { follower, totals: noTotals, problem: problem ?? unknown };
    }
    let totals = account?.totals ?? noTotals;
    const intact = await follower.read((step, subagent) => {
      totals = tally(totals, step, subagent);
    });
    return intact ? { follower, totals, problem: null } : await update(conversation);
  } catch (error) {
    return { follower: null, totals: noTotals, problem: `its transcript could not be read: ${messageOf(error)}` };
  }
}

/** The usage of every agent. Each call of `rows` reads only what is new, and must end before the next. */
export class Survey {
  private accounts = new Map<string, Account>();
  private readonly meter: LoadMeter;

  constructor(
    private readonly processes: Processes,
    private readonly prices: Prices,
  ) {
    this.meter = new LoadMeter(processes);
  }

  /** Starts the period over which the next rows' CPU is measured. */
  async measure({ panes }: Manifest): Promise<Map<number, Load>> {
    const live = panes.flatMap(({ agent }) => (agent?.state === 'live' ? agent : []));
    const commands = live.some(({ kind }) => kind === 'codex') ? await codexCommands(this.processes) : undefined;
    return this.meter.sample(
      live.flatMap(({ process, sessionId }) =>
        process ? { ...process, also: commands?.byThread.get(sessionId ?? '') } : [],
      ),
      commands?.shared,
    );
  }

  async rows(manifest: Manifest): Promise<UsageRow[]> {
    const loads = await this.measure(manifest);
    const accounts = new Map<string, Account>();
    const rows: UsageRow[] = [];
    for (const { id, name } of listPanes(manifest)) {
      const agent = paneIn(manifest, id)?.agent;
      if (!agent) continue;
      const key = `${id} ${agent.kind} ${agent.sessionId}`;
      const account = await update(agent, this.accounts.get(key));
      accounts.set(key, account);
      const { totals, problem } = account;
      const { input, cacheWrite, cached, output } = allTokens(totals);
      const load = agent.state === 'live' && agent.process && loads.get(agent.process.pid);
      rows.push({
        pane: id,
        name,
        kind: agent.kind,
        sessionId: agent.sessionId,
        status: statusOf(agent),
        model: totals.model,
        tokens: { input: input + cacheWrite, cached, output },
        cacheWriteTokens: cacheWrite,
        turns: totals.turns,
        toolCalls: totals.toolCalls,
        webSearches: totals.webSearches,
        ...(load || { rssBytes: 0, cpuPercent: 0 }),
        cost: costOf(totals, this.prices),
        problem,
      });
    }
    this.accounts = accounts;
    return rows;
  }
}
