import * as z from 'zod';
import { parseJson } from '../../platform/files.ts';
import { type Decoder, detailOf, gist, OpenCommands, type Step } from '../steps.ts';

export const WANTED =
  /^.{0,200}"type":\s*"(session_meta|turn_context|token_usage_record|response_item|token_count|task_started|task_complete|turn_aborted)"/;

const count = z.number().nonnegative().catch(0);
const text = z.string().optional().catch(undefined);
const Usage = z.object({
  input_tokens: count,
  cached_input_tokens: count,
  cache_write_input_tokens: count,
  output_tokens: count,
});
const Line = z.object({
  type: z.string(),
  timestamp: z.string().transform(Date.parse).pipe(z.number()),
  ordinal: z.number().optional(),
  payload: z.object({
    type: text,
    model: text,
    role: text,
    name: text,
    call_id: text,
    arguments: text,
    input: text,
    output: text,
    error: z.unknown().optional(),
    action: z.unknown().optional(),
    content: z.array(z.object({ text })).optional().catch(undefined),
    subagent_history_start_ordinal: count,
    usage: Usage.nullish(),
    info: z.object({ total_token_usage: Usage, last_token_usage: Usage }).nullish(),
  }),
});
type Line = z.infer<typeof Line>;

function tokensOf(model: string, usage: z.infer<typeof Usage>): Step {
  const { cached_input_tokens: cached, cache_write_input_tokens: cacheWrite, output_tokens: output } = usage;
  const input = Math.max(0, usage.input_tokens - cached - cacheWrite);
  return { type: 'tokens', model, tokens: { input, cacheWrite, cached, output } };
}

/** The result of a command is some lines about it, and then what it printed. */
export function resultOf(result: string): { failed: boolean; running: boolean; output: string } {
  const [, head = '', output = ''] = /^(.{0,400}?)^Output:\n(.*)/ms.exec(result) ?? [];
  const failed = /^(Process exited with code|Exit code:) (?!0$)/m.test(head);
  return { failed, running: /^Process running/m.test(head), output };
}

function fromItem({ timestamp: time, payload }: Line, response: string, commands: OpenCommands): Step[] {
  const { type = '', role, call_id: id, name = type.replace(/_call$/, '') } = payload;
  const inference: Step = { type: 'inference', time, id: response };
  if (type === 'web_search_call') {
    return [inference, { type: 'searches', count: 1 }, { type: 'search.shown', time, query: detailOf(payload.action) }];
  }
  if (id && type.endsWith('_output')) {
    const { failed, running, output } = resultOf(payload.output ?? '');
    const ended: Step = { type: 'tool.ended', time, id, failed };
    const command = commands.returned(id);
    return running && command && /^[\w-]+$/.test(id)
      ? [ended, { type: 'job', time, key: id, command, output }]
      : [ended];
  }
  if (id && type.endsWith('_call')) {
    const input = payload.input ?? parseJson(payload.arguments ?? null);
    commands.called(id, Object(input).cmd);
    const detail = detailOf(input);
    return [inference, { type: 'tool', time, id, name, detail }];
  }
  if (type === 'reasoning' || role === 'assistant') return [inference];
  const said = payload.content?.findLast((part) => part.text)?.text;
  // Codex gives the model its own context as user messages too.
  const isPrompt = role === 'user' && said && !/^(<\w+>|# AGENTS\.md)/.test(said);
  return isPrompt ? [{ type: 'prompt', time, text: gist(said) }] : [];
}

/** A fork's rollout only points into its parent's, but a subagent's starts with a copy, which is passed over. */
export function rolloutDecoder(): Decoder {
  const commands = new OpenCommands();
  let ownFrom: number | undefined;
  let model = 'unknown';
  let responses = 0;
  let hasUsageRecords = false;
  let lastTotal = '';
  return (record) => {
    const line = Line.safeParse(record).data;
    if (!line) return [];
    const { type, timestamp: time, payload, ordinal = Infinity } = line;
    if (type === 'session_meta') ownFrom ??= payload.subagent_history_start_ordinal;
    if (ordinal < (ownFrom ?? 0)) return [];
    switch (type === 'event_msg' ? payload.type : type) {
      case 'turn_context':
        model = payload.model ?? model;
        return [{ type: 'model', model }];
      case 'task_started':
        responses++;
        return [{ type: 'turn', time }];
      case 'task_complete':
        return [{ type: 'turn.ended', time, outcome: payload.error ? 'failed' : 'done' }];
      case 'turn_aborted':
        return [{ type: 'turn.ended', time, outcome: 'interrupted' }];
      case 'response_item':
        return fromItem(line, String(responses), commands);
      case 'token_usage_record':
        hasUsageRecords = true;
        responses++;
        return payload.usage ? [tokensOf(payload.model ?? model, payload.usage)] : [];
      case 'token_count': {
        // For rollouts without usage records. The total includes a parent's, so it only serves to spot a repeat.
        const total = JSON.stringify(payload.info?.total_token_usage);
        if (hasUsageRecords || !payload.info || total === lastTotal) return [];
        lastTotal = total;
        responses++;
        return [tokensOf(model, payload.info.last_token_usage)];
      }
      default:
        return [];
    }
  };
}
