#!/usr/bin/env node
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
// Mock of the Anthropic Messages API, enough for Claude Code. No dependencies.
//   node anthropic-messages.mjs [port=8787] [log=requests.jsonl]      (port 0 picks one; it is printed)
// The newest user text picks the reply:
//   BASH: <cmd>         Bash tool call            BGBASH: <cmd>   same, run_in_background
//   AGENT: <prompt>     subagent call             TOOL: <Name> <json input>
//   LONG <n>            n markdown sections       SLOW            streams for 60 s
//   FAIL <status>       HTTP error                anything else   "ack: <text>"
// Every request is logged as one JSON line; `main` is true when it carries tools (a real turn).
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const [port = '8787', logFile = 'requests.jsonl'] = process.argv.slice(2);
const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;
const blocks = (m) => (typeof m.content === 'string' ? [{ type: 'text', text: m.content }] : m.content);

function markdown(sections) {
  const words =
    'daemon journal pane shell resume session buffer replay signal cursor layout socket flush record restore process terminal window event snapshot'.split(
      ' ',
    );
  let seed = sections;
  const word = () => {
    seed = (seed * 48271) % 2147483647;
    return words[seed % words.length];
  };
  const say = (n) => Array.from({ length: n }, word).join(' ');
  return Array.from({ length: sections }, (_, i) =>
    [
      `## ${i + 1}. The ${say(3)}`,
      `The **${say(2)}** ${say(28)} \`${word()}()\` and *${say(2)}* ${say(22)}; see [the ${word()} page](https://example.com/${word()}). 日本語 ✅ café.`,
      [1, 2, 3].map(() => `- ${say(10)}`).join('\n'),
      i % 2
        ? `| name | role | size |\n|---|---|---|\n${[1, 2, 3].map((n) => `| ${word()} | ${say(4)} | ${n * 128} |`).join('\n')}`
        : `\`\`\`ts\nexport async function ${word()}(id: string): Promise<number> {\n  const rows = await read("${word()}"); // ${say(4)}\n  return rows.filter((r) => r.id === id).length + ${i};\n}\n\`\`\``,
    ].join('\n\n'),
  ).join('\n\n');
}

function plan({ messages = [], tools = [] }) {
  if (!tools.length) return { text: '{"title":"Mock title"}' }; // side requests, such as naming the session
  const fresh = messages
    .slice(messages.findLastIndex((m) => m.role === 'assistant') + 1)
    .filter((m) => m.role === 'user')
    .flatMap(blocks);
  const last = fresh.findLast(
    (b) => b.type === 'tool_result' || (b.type === 'text' && !b.text.startsWith('<system-reminder>')),
  );
  if (last?.type === 'tool_result') return { text: 'Tool finished.' };
  // Copilot CLI puts the time before the prompt.
  const text = (last?.text ?? '').replace(/^<current_datetime>.*\s*/, '');
  const [, verb, rest] = /^(\w+:?) (.*)/s.exec(text) ?? [];
  if (verb === 'BASH:') return { tool: 'Bash', input: { command: rest, description: 'Run a command' } };
  if (verb === 'BGBASH:')
    return { tool: 'Bash', input: { command: rest, description: 'Background job', run_in_background: true } };
  if (verb === 'AGENT:')
    return { tool: 'Agent', input: { description: 'Mock subtask', prompt: rest, subagent_type: 'general-purpose' } };
  if (verb === 'TOOL:') return { tool: rest.split(' ')[0], input: JSON.parse(rest.slice(rest.indexOf(' '))) };
  if (verb === 'LONG') return { text: markdown(Number.parseInt(rest, 10)), delay: 12 };
  if (verb === 'FAIL') return { status: Number.parseInt(rest, 10) };
  if (/^SLOW/.test(text)) return { text: 'still thinking it over\n'.repeat(250), delay: 250 };
  return { text: `ack: ${text.slice(0, 60)}` };
}

async function handle(req, res) {
  const chunks = [];
  for await (const chunk of req) chunks.push(chunk);
  const body = chunks.length ? JSON.parse(Buffer.concat(chunks)) : {};
  appendFileSync(
    logFile,
    `${JSON.stringify({
      t: Date.now() / 1000,
      method: req.method,
      url: req.url,
      session: req.headers['x-claude-code-session-id'],
      model: body.model,
      main: !!body.tools?.length,
      tools: body.tools?.map((t) => t.name),
      system: body.system,
      messages: body.messages,
    })}\n`,
  );
  const json = (status, value) =>
    res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
  const fail = (status, type) => json(status, { type: 'error', error: { type, message: 'mock failure' } });
  const path = req.url.split('?')[0];
  if (path === '/v1/messages/count_tokens') return json(200, { input_tokens: 100 });
  if (path !== '/v1/messages') return fail(404, 'not_found_error');

  const p = plan(body);
  if (p.status) return fail(p.status, 'invalid_request_error');
  const block = p.tool
    ? { type: 'tool_use', id: newId('toolu'), name: p.tool, input: p.input }
    : { type: 'text', text: p.text };
  const stop_reason = p.tool ? 'tool_use' : 'end_turn';
  const message = {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: body.model,
    content: [],
    stop_reason: null,
    stop_sequence: null,
    usage: { input_tokens: 100, output_tokens: 1 },
  };
  if (!body.stream) return json(200, { ...message, content: [block], stop_reason });

  res.writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (type, data) => res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  send('message_start', { message });
  send('content_block_start', {
    index: 0,
    content_block: p.tool ? { ...block, input: {} } : { type: 'text', text: '' },
  });
  if (p.tool)
    send('content_block_delta', {
      index: 0,
      delta: { type: 'input_json_delta', partial_json: JSON.stringify(p.input) },
    });
  else
    for (const text of p.text.match(/.{1,24}/gsu)) {
      if (res.destroyed) return;
      send('content_block_delta', { index: 0, delta: { type: 'text_delta', text } });
      if (p.delay) await sleep(p.delay);
    }
  send('content_block_stop', { index: 0 });
  send('message_delta', { delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 50 } });
  send('message_stop', {});
  res.end();
}

const server = createServer((req, res) =>
  handle(req, res).catch((error) => {
    console.error(error);
    res.destroy();
  }),
);
server.listen(+port, '127.0.0.1', () => console.log(`listening on 127.0.0.1:${server.address().port}`));
