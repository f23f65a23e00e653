import { join } from 'node:path';
import * as z from 'zod';
import { readJson, readRecords } from '../lines.ts';

const Durable = z.object({ tasks: z.array(z.unknown()) });
const Block = z.object({ type: z.string(), id: z.string().optional(), name: z.string().optional() });
const Entry = z.object({
  message: z.object({ content: z.array(Block.extend({ tool_use_id: z.string().optional() })) }).optional(),
  toolUseResult: z.object({ id: z.string() }).optional().catch(undefined),
  attachment: z
    .object({ type: z.literal('session_cron_carry'), tasks: z.array(z.object({ id: z.string() })) })
    .optional()
    .catch(undefined),
});

/** Whether a resumed conversation has a scheduled task, which would call the model when it falls due. */
export async function hasScheduledTask(transcript: string | null, folder: string): Promise<boolean> {
  const durable = await readJson(join(folder, '.claude', 'scheduled_tasks.json'), Durable);
  if (durable?.tasks.length) return true;
  if (!transcript) return false;

  const calls = new Map<string | undefined, string>();
  const tasks = new Set<string>();
  await readRecords(transcript, /"name":"Cron(Create|Delete)"|"toolUseResult":\{"id"|"session_cron_carry"/, (raw) => {
    const { message, toolUseResult, attachment } = Entry.safeParse(raw).data ?? {};
    for (const task of attachment?.tasks ?? []) tasks.add(task.id);
    for (const block of message?.content ?? []) {
      if (block.type === 'tool_use' && block.name) calls.set(block.id, block.name);
      const call = block.type === 'tool_result' && calls.get(block.tool_use_id);
      if (toolUseResult && call === 'CronCreate') tasks.add(toolUseResult.id);
      if (toolUseResult && call === 'CronDelete') tasks.delete(toolUseResult.id);
    }
  });
  return tasks.size > 0;
}
