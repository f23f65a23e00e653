import * as z from 'zod';
import { type Decoder, detailOf, gist, OpenCommands, type Step } from '../steps.ts';

export const WANTED = /"type":\s*"(user|assistant|system|cost-state)"/;

const count = z.number().nonnegative().catch(0);
const text = z.string().optional().catch(undefined);
const Block = z.object({
  type: z.string(),
  text,
  id: text,
  name: text,
  input: z.unknown().optional(),
  tool_use_id: text,
  is_error: z.unknown().optional(),
});
const Usage = z.object({
  input_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
  output_tokens: count,
  server_tool_use: z.object({ web_search_requests: count }).nullish(),
});
const Line = z.object({
  type: z.enum(['user', 'assistant', 'system']),
  subtype: text,
  timestamp: z.string().transform(Date.parse).pipe(z.number()),
  uuid: text,
  sessionId: text,
  requestSessionId: text,
  forkedFrom: z.unknown().optional(),
  turnOrigin: text,
  isMeta: z.unknown().optional(),
  isCompactSummary: z.unknown().optional(),
  toolUseResult: z.object({ backgroundOutputPath: z.string() }).optional().catch(undefined),
  isApiErrorMessage: z.unknown().optional(),
  message: z
    .object({
      id: text,
      model: text,
      usage: Usage.nullish(),
      content: z
        .preprocess((it) => (typeof it === 'string' ? [{ type: 'text', text: it }] : it), z.array(Block))
        .catch([]),
    })
    .optional(),
});
type Line = z.infer<typeof Line>;

const CostState = z.object({
  type: z.literal('cost-state'),
  sessionId: z.string(),
  totalCostUSD: z.number().nonnegative(),
  hasUnknownModelCost: z.literal(false).optional(),
  modelUsage: z.record(z.string(), z.object({ outputTokens: count })),
});

/** A repeat follows its original closely, so remembering this many ids is enough and keeps memory constant. */
const REMEMBERED = 2048;

/** Turns counts that a transcript states again and again into what each statement adds. */
class Increments {
  private recent = new Map<string, number[]>();
  private older = new Map<string, number[]>();

  of(id: string, counts: number[]): number[] {
    const before = this.recent.get(id) ?? this.older.get(id) ?? [];
    const added = counts.map((now, at) => Math.max(0, now - (before[at] ?? 0)));
    if (this.recent.size >= REMEMBERED) [this.older, this.recent] = [this.recent, new Map()];
    this.recent.set(
      id,
      added.map((more, at) => more + (before[at] ?? 0)),
    );
    return added;
  }

  isNew = (id: string): boolean => this.of(id, [1])[0] === 1;
}

function fromUser(line: Line, commands: OpenCommands): Step[] {
  const { timestamp: time, message, turnOrigin, isMeta, isCompactSummary } = line;
  const blocks = message?.content ?? [];
  const results = blocks.flatMap(({ tool_use_id: id, is_error }): Step[] => {
    if (!id) return [];
    const ended: Step = { type: 'tool.ended', time, id, failed: is_error === true };
    const key = line.toolUseResult?.backgroundOutputPath;
    const command = commands.returned(id) ?? '';
    return key ? [ended, { type: 'job', time, key, command, output: '' }] : [ended];
  });
  const said = blocks.findLast((block) => block.text)?.text ?? '';
  if (!turnOrigin && said.startsWith('[Request interrupted by user')) {
    return [...results, { type: 'turn.ended', time, outcome: 'interrupted' }];
  }
  const isLocal = /^<(command-name|local-command|bash-)/.test(said);
  if (results.length || !blocks.length || (!turnOrigin && (isMeta || isCompactSummary || isLocal))) return results;
  const prompt = turnOrigin === 'task_notification' ? '(a background task ended)' : gist(said);
  return [
    { type: 'turn', time },
    { type: 'prompt', time, text: prompt },
  ];
}

function fromAssistant(
  { timestamp: time, message, isApiErrorMessage }: Line,
  increments: Increments,
  commands: OpenCommands,
): Step[] {
  if (isApiErrorMessage) return [{ type: 'turn.ended', time, outcome: 'failed' }];
  const { id, model, usage, content = [] } = message ?? {};
  if (!id || !model || model === '<synthetic>') return [];
  const [input = 0, cacheWrite = 0, cached = 0, output = 0, searches = 0] = increments.of(id, [
    usage?.input_tokens ?? 0,
    usage?.cache_creation_input_tokens ?? 0,
    usage?.cache_read_input_tokens ?? 0,
    usage?.output_tokens ?? 0,
    usage?.server_tool_use?.web_search_requests ?? 0,
  ]);
  for (const { id, input } of content) if (id) commands.called(id, Object(input).command);
  const calls = content.flatMap(({ type, id, name, input }) =>
    type === 'tool_use' && id && name && increments.isNew(id) ? [{ id, name, detail: detailOf(input) }] : [],
  );
  return [
    { type: 'model', model },
    { type: 'inference', time, id },
    { type: 'tokens', model, tokens: { input, cacheWrite, cached, output } },
    { type: 'searches', count: searches + calls.filter(({ name }) => name === 'WebSearch').length },
    ...calls.map((call): Step => ({ type: 'tool', time, ...call })),
  ];
}

/** One decoder serves all the files of a conversation, since a subagent's can repeat lines of its parent's. */
export function decoderFor(session: string): Decoder {
  const increments = new Increments();
  const commands = new OpenCommands();
  let costIncludesParent = false;
  return (record) => {
    const line = Line.safeParse(record).data;
    if (!line) {
      const cost = CostState.safeParse(record).data;
      if (cost?.sessionId !== session || costIncludesParent) return [];
      const output = Object.values(cost.modelUsage).reduce((sum, { outputTokens }) => sum + outputTokens, 0);
      return [{ type: 'cost', usd: cost.totalCostUSD, output }];
    }
    const { forkedFrom, sessionId = session, requestSessionId = session } = line;
    if (forkedFrom || sessionId !== session) return [];
    // Unlike /branch, --fork-session marks only the responses that it copies, and carries the parent's cost over.
    if (requestSessionId !== session) {
      costIncludesParent = true;
      return [{ type: 'inherited' }];
    }
    if (line.type === 'assistant') return fromAssistant(line, increments, commands);
    if (line.uuid && !increments.isNew(line.uuid)) return [];
    if (line.type === 'user') return fromUser(line, commands);
    return line.subtype === 'turn_duration' ? [{ type: 'turn.ended', time: line.timestamp, outcome: 'done' }] : [];
  };
}
