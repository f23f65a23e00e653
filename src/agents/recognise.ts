import { existsSync, realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Launch } from '../journal/events.ts';
import { findOnPath, isExecutable, unlessAbsent } from '../platform/files.ts';
import type { Process, Processes } from '../platform/processes.ts';
import { type Agent, NODE, type Subject } from './agent.ts';
import { captureEnv } from './environment.ts';

export type Match = { agent: Agent; process: Process; command: string; args: string[] };

/** Programs that confine what they run in ways that the process itself does not show. */
const SANDBOXES = new Set(['bwrap', 'firejail', 'nsjail', 'proot', 'landrun', 'sandbox-exec', 'srt', 'nono', 'sudo']);

/** The program that a process runs and its arguments, looking through an interpreter to its script. */
function commandOf({ argv }: Process, interpreters = NODE): { command: string; args: string[] } {
  const isInterpreted = interpreters.some((name) => new RegExp(`^${name}$`).test(basename(argv[0] ?? '')));
  const script = isInterpreted ? argv.findIndex((word, at) => at && word[0] !== '-') : 0;
  return { command: argv[Math.max(script, 0)] ?? '', args: argv.slice(Math.max(script, 0) + 1) };
}

/** Says whether a process is an agent's program, whether or not it holds a conversation. */
export function match(agents: Agent[], process: Process): Match | null {
  for (const agent of agents) {
    const { command, args } = commandOf(process, agent.interpreters);
    if (agent.names.some((name) => new RegExp(`(^|/)${name}$`).test(command))) return { agent, process, command, args };
  }
  return null;
}

/** Whether a process descends from the agent that is first in `tree`, and from no agent that this one runs as a tool. */
export function belongsTo(agents: Agent[], pid: number, tree: Process[]): boolean {
  const process = tree.find((each) => each.pid === pid);
  const [outer, ...inner] = process
    ? ancestorsOf(process, tree)
        .reverse()
        .flatMap((each) => match(agents, each) ?? [])
    : [];
  // A launcher's child, or a fork, has the same arguments and is the same agent.
  const isSame = ({ agent, args, process: { ppid } }: Match) =>
    agent === outer?.agent && ppid === outer.process.pid && args.join() === outer.args.join();
  return outer !== undefined && inner.every(isSame);
}

/**
 * The agents among a shell's descendants that hold a conversation in its terminal: those with no agent above them.
 * One that an agent runs as a tool, or the native binary under a launcher, is not the pane's.
 */
export function outermost(agents: Agent[], descendants: Process[]): Match[] {
  const covered = new Set<number>();
  return descendants.flatMap((process) => {
    const found = covered.has(process.ppid) ? null : match(agents, process);
    if (found || covered.has(process.ppid)) covered.add(process.pid);
    return found?.agent.parse(found.args) ? found : [];
  });
}

/** Reads how an agent was started. Null if its process has gone. */
export async function describe(
  found: Match,
  shell: number,
  tree: Process[],
  processes: Processes,
): Promise<Omit<Subject, 'sideFile'> | null> {
  const { agent, process, command, args } = found;
  const { pid } = process;
  const [env, cwd, executable, confined] = await Promise.all([
    processes.env(pid),
    processes.cwd(pid),
    processes.executable(pid),
    processes.isMoreConfined(pid, shell),
  ]);
  const parsed = agent.parse(args);
  if (!env || !cwd || !executable || !parsed) return null;

  // A name on PATH outlives an upgrade, where the versioned file behind it does not. A wrapper of that name is not it.
  const leadsHere = (path: string) => unlessAbsent(() => realpathSync(path)) === executable;
  const isScript = command !== process.argv[0];
  const candidates = command.includes('/') ? [resolve(cwd, command)] : findOnPath(command, env.PATH, cwd);
  const script = isScript ? resolve(cwd, command) : undefined;
  const direct = isScript ? [script ?? '', ...candidates].find((path) => existsSync(path)) : candidates.find(leadsHere);
  const runsItself = direct !== undefined && isExecutable(direct);

  const sandbox = ancestorsOf(process, tree).find((each) => SANDBOXES.has(basename(commandOf(each).command)));
  const unreadable =
    !processes.exactArgv && (parsed.prose.length > 0 || parsed.flags.some((word) => /["{[]/.test(word)));
  const obstacle =
    ((confined || sandbox) && 'it ran in a sandbox or container') ||
    (unreadable && 'its flags may have had spaces, which this system does not let Sarkos read') ||
    parsed.obstacle;
  const launch: Launch = {
    ...(runsItself ? { program: direct } : { program: executable, ...(script && { script }) }),
    flags: parsed.flags,
    prose: parsed.prose,
    cwd: resolve(cwd, parsed.cwd ?? '.'),
    ...captureEnv(agent, cwd, env),
    obstacle: obstacle ?? null,
  };
  return { process, args, env, launch, processes };
}

function ancestorsOf(process: Process, tree: Process[]): Process[] {
  const parent = tree.find(({ pid }) => pid === process.ppid);
  return parent ? [parent, ...ancestorsOf(parent, tree)] : [];
}
