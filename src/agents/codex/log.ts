import { closeSync, fstatSync, ftruncateSync, openSync, readSync, rmSync } from 'node:fs';
import * as z from 'zod';
import { parseJson, unlessAbsent } from '../../platform/files.ts';

const Entry = z.object({
  ts: z.string(),
  kind: z.string(),
  variant: z.string().optional(),
  payload: z
    .union([
      z.literal('Compact'),
      z.object({ UserTurn: z.object({ client_user_message_id: z.string().regex(/^[\w-]+$/) }) }),
    ])
    .optional()
    .catch(undefined),
});

export type LogEntry = { time: number; name: string; promptId?: string };

const MAX_KEPT_BYTES = 1 << 20;
const MAX_READ_BYTES = 16 << 20;

/**
 * The log that Codex's TUI writes for a pane. It holds prompts, so it is unlinked as soon as it is open here:
 * it then has no name on the disk, and goes with the process.
 */
export class TuiLog {
  private offset = 0;
  private emptiedAt = 0;

  private constructor(private readonly fd: number) {}

  static take(path: string): TuiLog | null {
    const fd = unlessAbsent(() => openSync(path, 'r+'));
    if (fd === null) return null;
    rmSync(path, { force: true });
    return new TuiLog(fd);
  }

  /** The entries written since the last call. */
  read(): LogEntry[] {
    const { size } = fstatSync(this.fd);
    const from = Math.max(this.offset, size - MAX_READ_BYTES);
    const buffer = Buffer.allocUnsafe(Math.max(0, size - from));
    const fresh = buffer.subarray(0, readSync(this.fd, buffer, 0, buffer.length, from));
    const whole = fresh.subarray(0, fresh.lastIndexOf(0x0a) + 1);
    this.offset = from + whole.length;
    // Emptied only at a quiet moment. Codex keeps writing at its own offset, so the file goes on with a hole.
    if (!fresh.length && this.offset - this.emptiedAt > MAX_KEPT_BYTES) {
      ftruncateSync(this.fd);
      this.emptiedAt = this.offset;
    }
    const lines = whole.toString().split('\n');
    return lines.flatMap((line) => {
      const entry = line && !line.includes('"CommitTick"') ? Entry.safeParse(parseJson(line)).data : undefined;
      if (!entry) return [];
      if (entry.payload === 'Compact') return { time: Date.parse(entry.ts), name: entry.payload };
      const promptId = entry.payload?.UserTurn.client_user_message_id;
      return { time: Date.parse(entry.ts), name: entry.variant ?? entry.kind, promptId };
    });
  }

  close(): void {
    closeSync(this.fd);
  }
}
