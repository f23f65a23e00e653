import { totalmem } from 'node:os';
import { resumeEnv } from '../../agents/environment.ts';
import { observe } from '../../agents/observe.ts';
import type { Observations, Step } from '../../journal/events.ts';
import { messageOf } from '../../platform/files.ts';
import type { Env } from '../../platform/processes.ts';
import type { AgentRecord } from '../../projector/manifest/manifest.ts';
import { holderOf, planAgent } from '../../projector/plan.ts';
import type { Run } from '../../protocol/requests.ts';
import type { Daemon } from '../daemon.ts';
import { endProcess } from './end-process.ts';

export type Wish = { consent: Observations['consent']; atBoot: boolean };
type Decision = { step: Step; observed: Partial<Observations>; run?: Run };

async function isMemoryLow({ machine, settings }: Daemon): Promise<boolean> {
  const floor = settings.restore.min_free_memory_mb;
  return (
    (await machine.availableMemory()) < (floor === undefined ? Math.min(1 << 30, totalmem() / 8) : floor * 2 ** 20)
  );
}

async function decide(daemon: Daemon, id: string, record: AgentRecord, env: Env, wish: Wish): Promise<() => Decision> {
  const { processes, recorder, settings } = daemon;
  const agent = daemon.roster.lookUp(record.kind);
  if (typeof agent === 'string') return () => ({ step: { action: 'hold', reason: agent }, observed: {} });
  // If only the daemon crashed, the old process may have outlived its terminal. It must not be doubled.
  const survivor =
    record.process && daemon.sameBoot && !(await endProcess(record.process, processes, { patient: true }));
  const found = await observe(agent, record, env, processes, { mayRun: wish.consent === 'none' });
  const lowMemory = wish.atBoot && (await isMemoryLow(daemon));
  return () => {
    const pane = recorder.pane(id);
    const holder = pane && holderOf(recorder.manifest, pane);
    const liveIn = (holder && `pane ${holder.id}`) || (survivor && `process ${record.process?.pid}`) || found.liveIn;
    const observed = { ...found, liveIn, lowMemory, consent: wish.consent, keepBypass: settings.restore.keep_bypass };
    const step = planAgent(id, record, observed);
    if (step.action !== 'resume' && step.action !== 'fresh') return { step, observed };

    const bypass = observed.bypass ? (observed.keepBypass ? 'keep' : 'remove') : 'none';
    const argv = [
      observed.program ?? '',
      ...(record.launch.script ? [record.launch.script] : []),
      ...agent.resume(record, { fresh: step.action === 'fresh', bypass }),
    ];
    const changes = resumeEnv(agent, record.launch);
    const unset = Object.keys(changes).filter((name) => changes[name] === undefined && name in env);
    return { step, observed, run: { argv, cwd: record.launch.cwd, env: record.launch.env, unset } };
  };
}

/**
 * Gathers observations, plans, and journals both. Planning and recording happen in one turn of the event loop, so that
 * of two panes with one conversation the second sees the first. Null if the record changed in the meantime.
 */
export async function launchAgent(daemon: Daemon, id: string, record: AgentRecord, env: Env, wish: Wish) {
  const plan = await decide(daemon, id, record, env, wish).catch((error) => (): Decision => {
    daemon.log(`the conversation of ${id} could not be checked`, error);
    const reason = `it could not be checked (${messageOf(error)}): "sarkos resume ${id}" goes ahead without the check`;
    return { step: { action: 'fail', reason }, observed: {} };
  });
  if (daemon.recorder.pane(id)?.agent?.state !== 'pending') return null;
  const decision = plan();
  daemon.recorder.record({ type: 'restore.planned', pane: id, observed: decision.observed, step: decision.step });
  return decision;
}
