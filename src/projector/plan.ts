import { join } from 'shlex';
import type { Conversation, Observations, Step } from '../journal/events.ts';
import type { Manifest, Pane } from './manifest/manifest.ts';

const hold = (reason: string): Step => ({ action: 'hold', reason });

function folderHold(folder: string, state: Observations['folder']): Step {
  const problem = state === 'denied' ? 'cannot be entered' : 'is missing';
  return hold(`the folder ${folder} ${problem}; it comes back by itself when the folder does`);
}

/** How a conversation comes back. The first rule that applies decides, and every doubt ends in a hold. */
export function planAgent(pane: string, agent: Conversation, observed: Observations): Step {
  const { consent } = observed;
  const force = `"sarkos resume ${pane} --force" resumes it all the same`;
  if (observed.folder !== 'present') return folderHold(agent.launch.cwd, observed.folder);
  if (agent.launch.obstacle && consent !== 'force') {
    return hold(`${agent.launch.obstacle}: start it yourself as before, or ${force}`);
  }
  if (agent.candidates?.length) {
    return hold(`it held one of ${agent.candidates.join(', ')}: choose with "sarkos resume ${pane} --choose ID"`);
  }
  if (agent.candidates) {
    return hold(`${agent.kind} does not say which conversation it holds: start ${agent.kind} and pick it there`);
  }
  if (observed.liveIn) return hold(`the conversation is already live in ${observed.liveIn}`);
  if (agent.saved && !observed.transcript) {
    return { action: 'shell', reason: `the transcript of ${agent.kind} conversation ${agent.sessionId} is gone` };
  }
  if (!observed.program) return { action: 'fail', reason: `${agent.launch.program} is no longer there, nor on PATH` };
  if (observed.changedCredentials.length && consent !== 'force') {
    const names = observed.changedCredentials.join(', ');
    return hold(`this shell does not have the ${names} it ran with: set that and press Enter, or ${force}`);
  }
  if (observed.bypassStays && !observed.keepBypass && consent !== 'force') {
    return hold(`${agent.kind} would turn its permission bypass on again: ${force}`);
  }
  if (observed.selfStart && consent === 'none') {
    return hold(`${observed.selfStart} would call the model by itself: press Enter to resume`);
  }
  if (observed.lowMemory && consent === 'none') return { action: 'sleep', reason: 'asleep, because memory is low' };
  const notes = [
    ...(observed.transcript ? [] : ['it had no prompt yet']),
    ...(observed.bypass && !observed.keepBypass && !observed.bypassStays ? ['permission bypass is now off'] : []),
  ];
  return { action: observed.transcript ? 'resume' : 'fresh', reason: [`starting ${agent.kind}`, ...notes].join('; ') };
}

/** The program that a restore cut off in a pane, if it is known. */
export function cutOffProgram(pane: Pane): { argv: string[]; cwd: string } | null {
  if (pane.command && pane.rerun) return { argv: pane.command, cwd: pane.cwd };
  return pane.program?.argv.length && !pane.program.running ? pane.program : null;
}

/** How a pane without an agent comes back. `rerun` lists the commands, by their first words, that run unasked. */
export function planShell(pane: Pane, folder: Observations['folder'], rerun: string[]): Step {
  if (folder !== 'present') return folderHold(pane.cwd, folder);
  const program = cutOffProgram(pane);
  if (!program) return { action: 'shell', reason: 'a new shell in its folder' };
  const line = join(program.argv);
  const short = [program.argv[0]?.split('/').pop(), ...program.argv.slice(1)].join(' ');
  const listed = rerun.some((words) => `${short} `.startsWith(`${words} `));
  if ((pane.command && pane.rerun) || listed) return { action: 'rerun', reason: `running again: ${line}` };
  return { action: 'shell', reason: `was running: ${line} (press Enter to run it again)` };
}

/** The other pane in which a pane's conversation is live or about to be. */
export function holderOf(manifest: Manifest, pane: Pane): Pane | undefined {
  const { agent } = pane;
  if (!agent?.sessionId) return undefined;
  return manifest.panes.find(
    ({ id, agent: other }) =>
      id !== pane.id && other?.sessionId === agent.sessionId && (other.state === 'live' || other.state === 'launching'),
  );
}
