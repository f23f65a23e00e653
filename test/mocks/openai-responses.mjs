#!/usr/bin/env node
// Mock of the Responses API (streaming SSE) for driving the real Codex CLI. No dependencies.
//   node openai-responses.mjs [port=18080] [request-log.jsonl]     (MOCK_FULL=1 logs whole bodies)
// The last user message is the script; steps are separated by " ;; " and run one per model request:
//   RUN <cmd>           exec_command            BG <cmd>   exec_command that yields after 0.5 s
//   ESC <cmd>           exec_command asking for escalation (approval prompt)
//   CALL [ns/]name <json>  any function call    SEARCH     a server-side web_search_call, then text
//   LONG <n>            n paragraphs of streamed Markdown
//   HANG                one delta, then silence FAIL       HTTP 400
// Anything else, and the request after the last step, gets a short text answer.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const [port = 18080, logFile] = process.argv.slice(2);
const run = Date.now().toString(36);
let serial = 0;
const nextId = (prefix) => `${prefix}_${run}${++serial}`;
const textOf = (item) => (Array.isArray(item.content) ? item.content.map((c) => c.text ?? '').join('') : '');

function currentStep(input) {
  const at = input.findLastIndex((i) => i.role === 'user' && !textOf(i).startsWith('<'));
  const prompt = at < 0 ? '' : textOf(input[at]);
  const done = input.slice(at + 1).filter((i) => i.type?.endsWith('_call_output')).length;
  return { prompt, step: prompt.split(' ;; ')[done] ?? '' };
}

function markdown(paragraphs) {
  const blocks = [
    (i) =>
      `## Step ${i}: replaying the journal\n\nThe daemon appends **every pane event** to a log, and \`replay(${i})\` rebuilds the screen from it. Wide text such as 日本語, accents like café and an emoji ✅ must keep their columns when a line wraps at the right edge.`,
    (i) =>
      `- record ${i} holds the working directory\n- record ${i + 1} holds the *resume command*\n- see [the notes](https://example.com/notes/${i})`,
    (i) =>
      '```ts\n' +
      `export function frame${i}(bytes: Uint8Array): number {\n  const size = bytes.length + ${i}; // header\n  return size > 4096 ? -1 : size;\n}\n` +
      '```',
    (i) => `| pane | state | bytes |\n|---|---|---|\n| ${i} | idle | ${i * 977} |\n| ${i + 1} | busy | ${i * 31} |`,
  ];
  return Array.from({ length: paragraphs }, (_, i) => blocks[i % blocks.length](i + 1)).join('\n\n');
}

function toolCall(verb, rest) {
  const exec = (extra) => ({ name: 'exec_command', arguments: JSON.stringify({ cmd: rest, login: false, ...extra }) });
  if (verb === 'RUN') return exec({ yield_time_ms: 20000 });
  if (verb === 'BG') return exec({ yield_time_ms: 500 });
  if (verb === 'ESC')
    return exec({ sandbox_permissions: 'require_escalated', justification: 'The mock asks for approval.' });
  if (verb !== 'CALL') return undefined;
  const [, namespace, name, args] = rest.match(/^(?:(\S+)\/)?(\S+) (.*)$/s);
  return { namespace, name, arguments: args };
}

async function respond(res, step) {
  const [, verb, rest] = step.match(/^(\S*) ?(.*)$/s);
  if (verb === 'FAIL') return res.writeHead(400).end('{"error":{"message":"mock failure"}}');
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (type, data) => res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const id = nextId('resp');
  send('response.created', { response: { id } });
  const call = toolCall(verb, rest);
  if (call) {
    send('response.output_item.done', {
      item: { type: 'function_call', id: nextId('fc'), call_id: nextId('call'), ...call },
    });
  } else {
    if (verb === 'SEARCH') {
      const item = {
        type: 'web_search_call',
        id: nextId('ws'),
        status: 'completed',
        action: { type: 'search', query: 'pty' },
      };
      send('response.output_item.added', { item });
      send('response.output_item.done', { item });
    }
    const text = verb === 'LONG' ? markdown(Number(rest) || 20) : `Mock answer ${serial}.`;
    const item = { type: 'message', role: 'assistant', id: nextId('msg'), content: [] };
    send('response.output_item.added', { item });
    for (const delta of text.match(/.{1,24}/gsu)) {
      if (res.destroyed) return;
      send('response.output_text.delta', { item_id: item.id, delta });
      if (verb === 'HANG') return;
      await sleep(15);
    }
    send('response.output_item.done', { item: { ...item, content: [{ type: 'output_text', text }] } });
  }
  const usage = {
    input_tokens: 1000,
    input_tokens_details: { cached_tokens: 400 },
    output_tokens: 50,
    output_tokens_details: { reasoning_tokens: 10 },
    total_tokens: 1050,
  };
  send('response.completed', { response: { id, usage } });
  res.end();
}

const server = createServer(async (req, res) => {
  const chunks = [];
  for await (const chunk of req) chunks.push(chunk);
  const isTurn = req.method === 'POST' && req.url.endsWith('/responses');
  const body = isTurn ? JSON.parse(Buffer.concat(chunks)) : {};
  const { prompt, step } = currentStep(body.input ?? []);
  const entry = {
    t: Date.now(),
    method: req.method,
    url: req.url,
    model: body.model,
    prompt: prompt.slice(0, 200),
    step: step.slice(0, 200),
    items: body.input?.length,
  };
  if (logFile)
    appendFileSync(
      logFile,
      `${JSON.stringify(process.env.MOCK_FULL ? { ...entry, headers: req.headers, body } : entry)}\n`,
    );
  if (isTurn) await respond(res, step);
  else res.writeHead(404).end();
});
server.listen(Number(port), '127.0.0.1', () => console.log(`listening on 127.0.0.1:${server.address().port}`));
