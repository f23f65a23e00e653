import type { Env } from './processes.ts';
import { type Result, run } from './run.ts';

const SCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\\': '\\\\' };

/** The command that shows a desktop notification. The texts are only ever arguments. */
export function notifyCommand(title: string, body: string, platform = process.platform): [string, string[]] {
  if (platform === 'darwin') return ['osascript', [...SCRIPT.flatMap((line) => ['-e', line]), '--', title, body]];
  // A body is markup to the desktop, and notify-send reads backslashes in it as escapes.
  return ['notify-send', ['--app-name=Sarkos', '--', title, body.replace(/[&<>\\]/g, (char) => ESCAPES[char] ?? '')]];
}

export const notify = (title: string, body: string, env: Env): Promise<Result> =>
  run(...notifyCommand(title, body), { env });
