import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { WebSocket } from 'ws';
import * as z from 'zod';
import { absent, codeOf, parseJson } from '../../platform/files.ts';
import type { Env } from '../../platform/processes.ts';

/** Asks Codex's app server, in JSON-RPC. Resolves to undefined where the server refuses the request. */
export type Ask = <T>(method: string, params: object, result: z.ZodType<T>) => Promise<T | undefined>;

const TIMEOUT_MS = 15_000;
const Reply = z.object({ id: z.number(), result: z.unknown().optional(), method: z.undefined().optional() });

type Channel = { send(text: string): void; onMessage(receive: (text: string) => void): void; ended: Promise<unknown> };

async function converse<T>(channel: Channel, use: (ask: Ask) => Promise<T>): Promise<T> {
  const waiting = new Map<number, (result: unknown) => void>();
  let lastId = 0;
  channel.onMessage((text) => {
    const reply = Reply.safeParse(parseJson(text)).data;
    if (reply) waiting.get(reply.id)?.(reply.result);
  });
  const ask: Ask = (method, params, result) =>
    new Promise((resolve) => {
      waiting.set(++lastId, (value) => resolve(result.safeParse(value).data));
      channel.send(JSON.stringify({ id: lastId, method, params }));
    });
  const hello = { clientInfo: { name: 'sarkos', version: '1' }, capabilities: { experimentalApi: true } };
  const late = once(AbortSignal.timeout(TIMEOUT_MS), 'abort');
  const silent = Promise.race([channel.ended, late]).then(() => Promise.reject(new Error('Codex did not answer')));
  return Promise.race([ask('initialize', hello, z.unknown()).then(() => use(ask)), silent]);
}

/** Talks to the server that Codex's terminals share. Null if none runs. */
export async function withSharedServer<T>(home: string, use: (ask: Ask) => Promise<T>): Promise<T | null> {
  const path = await realpath(join(home, 'app-server-control', 'app-server-control.sock')).catch(absent);
  if (!path) return null;
  const socket = new WebSocket('ws://localhost/', {
    createConnection: () => connect(path),
    perMessageDeflate: false,
    handshakeTimeout: TIMEOUT_MS,
  });
  const ended = new Promise((resolve) => socket.on('close', resolve).on('error', resolve));
  try {
    await once(socket, 'open');
    const onMessage: Channel['onMessage'] = (receive) => socket.on('message', (data) => receive(String(data)));
    return await converse({ send: (text) => socket.send(text), onMessage, ended }, use);
  } catch (error) {
    if (codeOf(error) === 'ECONNREFUSED' || codeOf(error) === 'ENOENT') return null;
    throw error;
  } finally {
    socket.terminate();
  }
}

/** Starts a server of its own, which loads no thread and calls no model. */
export async function withOwnServer<T>(
  program: string,
  cwd: string,
  env: Env,
  use: (ask: Ask) => Promise<T>,
): Promise<T> {
  const child = spawn(program, ['app-server'], { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const ended = new Promise((resolve) => {
    child.on('close', resolve).on('error', resolve).stdin.on('error', resolve);
  });
  const onMessage: Channel['onMessage'] = (receive) => createInterface(child.stdout).on('line', receive);
  try {
    return await converse({ send: (text) => child.stdin.write(`${text}\n`), onMessage, ended }, use);
  } finally {
    child.stdin.end();
    setTimeout(() => child.kill(), 2000).unref();
  }
}

const Status = z.object({ data: z.array(z.object({ httpOrigin: z.string().nullish() })) });

/** The loopback port of the terminal that owns a thread. Without `serverName` this would start the user's MCP servers. */
export async function ownerPort(ask: Ask, threadId: string): Promise<number | null> {
  const params = { threadId, serverName: 'codex_tui', detail: 'toolsAndAuthOnly' };
  const origin = (await ask('mcpServerStatus/list', params, Status))?.data[0]?.httpOrigin;
  return origin ? Number(origin.split(':').pop()) : null;
}

const Goal = z.object({ goal: z.object({ status: z.string() }).nullable() });
const Queue = z.object({ data: z.array(z.unknown()) });

/** What would call the model as soon as a thread is resumed. Its rollout cannot tell. */
export async function selfStart(ask: Ask, threadId: string): Promise<string | null> {
  const goal = await ask('thread/goal/get', { threadId }, Goal);
  const queue = await ask('thread/queue/list', { threadId }, Queue);
  if (goal?.goal?.status === 'active') return 'an active goal';
  return queue?.data.length ? 'a queued message' : null;
}
