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
const Message = z.object({
  id: z.unknown().optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
});

type Channel = { send(text: string): void; onMessage(receive: (text: string) => void): void; ended: Promise<unknown> };
/** Takes what the server says unasked. Its requests, such as for an approval, are left to the terminal to answer. */
type Hear = (method: string, params: unknown) => void;

async function converse(channel: Channel, hear?: Hear): Promise<Ask> {
  const waiting = new Map<unknown, (answer: { result?: unknown } | null) => void>();
  let lastId = 0;
  let ended = false;
  channel.onMessage((text) => {
    const message = Message.safeParse(parseJson(text)).data;
    if (message?.method) hear?.(message.method, message.params);
    else if (message) waiting.get(message.id)?.(message);
  });
  void channel.ended.then(() => {
    ended = true;
    for (const settle of waiting.values()) settle(null);
  });
  const ask: Ask = (method, params, result) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      const timer = setTimeout(() => waiting.get(id)?.(null), ended ? 0 : TIMEOUT_MS);
      waiting.set(id, (answer) => {
        clearTimeout(timer);
        waiting.delete(id);
        if (answer) resolve(result.safeParse(answer.result).data);
        else reject(new Error('Codex did not answer'));
      });
      if (!ended) channel.send(JSON.stringify({ id, method, params }));
    });
  const hello = { clientInfo: { name: 'sarkos', version: '1' }, capabilities: { experimentalApi: true } };
  await ask('initialize', hello, z.unknown());
  return ask;
}

/** Connects to the server that Codex's terminals share. Null if none runs. */
export async function openSharedServer(home: string, hear?: Hear) {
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
    const ask = await converse({ send: (text) => socket.send(text), onMessage, ended }, hear);
    return { ask, close: () => socket.terminate(), isOpen: () => socket.readyState === WebSocket.OPEN };
  } catch (error) {
    socket.terminate();
    if (codeOf(error) === 'ECONNREFUSED' || codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

export async function withSharedServer<T>(home: string, use: (ask: Ask) => Promise<T>): Promise<T | null> {
  const server = await openSharedServer(home);
  return server && use(server.ask).finally(server.close);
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
    return await use(await converse({ send: (text) => child.stdin.write(`${text}\n`), onMessage, ended }));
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

/** What would call the model as soon as a thread is resumed. Its rollout cannot tell. Undefined if Codex does not say. */
export async function selfStart(ask: Ask, threadId: string): Promise<string | null | undefined> {
  const goal = await ask('thread/goal/get', { threadId }, Goal);
  const queue = await ask('thread/queue/list', { threadId }, Queue);
  if (goal?.goal?.status === 'active') return 'an active goal';
  if (queue?.data.length) return 'a queued message';
  return goal && queue && null;
}
