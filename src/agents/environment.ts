import { scryptSync } from 'node:crypto';
import type { Launch } from '../journal/events.ts';
import type { Env } from '../platform/processes.ts';
import type { Agent } from './agent.ts';

/** Sixteen bits: enough to notice another key, and too few to confirm a guess at this one. */
const digest = (name: string, value: string) => scryptSync(value, name, 2, { N: 256 }).toString('hex');

/** A URL can hold a password or a token, and is then a credential. */
const holdsSecret = (value: string) => /^\w+:\/\/([^/]*@|.*\?)/.test(value);

/** The part of an agent's environment that is stored. */
export function captureEnv(agent: Agent, cwd: string, env: Env): Pick<Launch, 'env' | 'credentials'> {
  const secret = agent.carried.filter((name) => holdsSecret(env[name] ?? ''));
  const credentials = [...agent.credentials, ...(agent.ownCredentials?.(cwd, env) ?? []), ...secret].flatMap((name) => {
    const value = env[name];
    return value ? [[name, digest(name, value)]] : [];
  });
  const carried = agent.carried.flatMap((name) =>
    env[name] === undefined || secret.includes(name) ? [] : [[name, env[name]]],
  );
  return { env: Object.fromEntries(carried), credentials: Object.fromEntries(credentials) };
}

/** The credentials that an agent ran with, and that a fresh shell lacks or has another value for. */
export const changedCredentials = (launch: Launch, fresh: Env): string[] =>
  Object.keys(launch.credentials).filter((name) => launch.credentials[name] !== digest(name, fresh[name] ?? ''));

/** How a fresh shell's environment must change for a resume: each variable's value, or undefined to unset it. */
export function resumeEnv(agent: Agent, launch: Launch): Env {
  const knownUnset = launch.envUnknown ? [] : [...agent.carried, ...agent.credentials];
  const unset = [...knownUnset, ...agent.withheld].filter((name) => !(name in launch.credentials));
  return { ...Object.fromEntries(unset.map((name) => [name, undefined])), ...launch.env };
}
