import { observe } from '../../agents/observe.ts';
import type { Conversation, Step } from '../../journal/events.ts';
import { folderState, messageOf } from '../../platform/files.ts';
import type { Pane } from '../../projector/manifest/manifest.ts';
import { planAgent, planShell } from '../../projector/plan.ts';
import type { Forecast } from '../../protocol/requests.ts';
import type { Daemon } from '../daemon.ts';
import { freshEnv } from './fresh-env.ts';

/** How each open pane would come back if the machine restarted now. It records nothing and starts no agent. */
export async function forecast(daemon: Daemon): Promise<Forecast> {
  const { recorder, processes, settings } = daemon;
  await Promise.all([...daemon.panes.values()].map(({ running }) => running?.watcher.look()));
  const probes = new Map<string, ReturnType<typeof freshEnv>>();
  const probe = (folder: string) => {
    probes.set(folder, probes.get(folder) ?? freshEnv(daemon, folder));
    return probes.get(folder) as ReturnType<typeof freshEnv>;
  };
  const holders = new Map<string | null, string>();

  const stepOf = async (pane: Pane, agent: Conversation): Promise<Step> => {
    const resumer = daemon.roster.lookUp(agent.kind);
    if (typeof resumer === 'string') return { action: 'hold', reason: resumer };
    const { env } = await probe((await folderState(agent.launch.cwd)) === 'present' ? agent.launch.cwd : '/');
    if (!env) return { action: 'hold', reason: 'it would wait for the rc files, which did not finish' };
    const found = await observe(resumer, agent, env, processes);
    const liveIn = (agent.sessionId && holders.get(agent.sessionId)) || null;
    holders.set(agent.sessionId, liveIn ?? `pane ${pane.id}`);
    const keepBypass = settings.restore.keep_bypass;
    return planAgent(pane.id, agent, { ...found, liveIn, lowMemory: false, consent: 'none', keepBypass });
  };

  const panes: Forecast['panes'] = [];
  for (const pane of recorder.manifest.panes) {
    const { id, name, agent, program } = pane;
    const cutOff = { ...pane, program: program && { ...program, running: false } };
    const step: Step = agent
      ? await stepOf(pane, agent).catch((error) => ({ action: 'hold', reason: messageOf(error) }))
      : planShell(cutOff, await folderState(pane.cwd), settings.restore.rerun);
    panes.push({ id, name, kind: agent?.kind ?? null, sessionId: agent?.sessionId ?? null, ...step });
  }
  const { shell, env, versions } = await (probes.values().next().value ?? probe('/'));
  return { shell: { path: shell, ready: env !== null }, versions: await versions(), panes };
}
