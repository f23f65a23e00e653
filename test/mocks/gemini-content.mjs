#!/usr/bin/env node
// Mock of the Gemini API's generateContent, enough for Gemini CLI. No dependencies.
//   node gemini-content.mjs PORT LOG      (port 0 picks one; it is printed)
// The newest user text picks the reply: "BASH: <cmd>" is a shell tool call, "SLOW" never ends, and anything else gets "ack".
// Every request is logged as one JSON line; `main` is true when it carries tools (a real turn).
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const [port, logFile] = process.argv.slice(2);

const server = createServer(async (req, res) => {
  const { contents = [], tools = [] } = req.method === 'POST' ? await json(req) : {};
  const main = tools.some((tool) => tool.functionDeclarations?.length);
  appendFileSync(logFile, `${JSON.stringify({ method: req.method, url: req.url, main, contents })}\n`);
  const prompt = main ? (contents.at(-1)?.parts.at(-1)?.text ?? '') : '';
  if (prompt === 'SLOW') return;
  const part = prompt.startsWith('BASH: ')
    ? { functionCall: { name: 'run_shell_command', args: { command: prompt.slice(6) } } }
    : { text: 'ack' };
  const answer = JSON.stringify({ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] });
  const streams = req.url.includes('alt=sse');
  res.writeHead(200, { 'content-type': streams ? 'text/event-stream' : 'application/json' });
  res.end(streams ? `data: ${answer}\n\n` : answer);
});
server.listen(Number(port), '127.0.0.1', () => console.log(`listening on 127.0.0.1:${server.address().port}`));
