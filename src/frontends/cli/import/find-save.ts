import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { unlessAbsent } from '../../../platform/files.ts';
import { xdg } from '../../../platform/paths.ts';

/** A save, and those of its companions that exist. `outdated` are the ones that describe a later save. */
type SaveFiles = { save: string; sidecar?: string; assistants?: string; contents?: string; outdated: string[] };

const SAVE_NAME = /^tmux_resurrect_.*\.txt$/;
const real = (path: string) => unlessAbsent(() => realpathSync(path));

/** `last` is the plugin's own choice, which a user may have pointed at an older save. */
function latestIn(folder: string): string | null {
  const names = (unlessAbsent(() => readdirSync(folder)) ?? []).filter((name) => SAVE_NAME.test(name));
  const newest = names.sort().at(-1);
  return real(join(folder, 'last')) ?? (newest ? real(join(folder, newest)) : null);
}

function latestSave(folders: string[]): string {
  const saves = folders.flatMap((folder) => latestIn(folder) ?? []);
  const [save] = saves.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  if (!save) throw new Error(`there is no tmux-resurrect save in ${folders.join(' or ')}: name the file`);
  return save;
}

export function findSave(given: string | undefined): SaveFiles {
  const classic = join(homedir(), '.tmux/resurrect');
  const modern = join(xdg(process.env.XDG_DATA_HOME, '.local/share'), 'tmux/resurrect');
  const named = given === undefined ? latestSave([classic, modern]) : resolve(given);
  const save = real(named);
  if (!save) throw new Error(`there is no save ${named}: check the path, or leave it out to take the latest`);
  const folder = dirname(save);
  const last = join(folder, 'last');
  const isLast = real(last) === save;
  const sidecar = [save, named, ...(isLast ? [last] : [])].map((path) => `${path}.ai-sessions`).find(existsSync);
  // tmux-assistant-resurrect may write to the classic folder though the saves are in the other.
  const assistants = [folder, ...(folder === real(modern) ? [classic] : [])]
    .map((each) => join(each, 'assistant-sessions.json'))
    .find(existsSync);
  const contents = [join(folder, 'pane_contents.tar.gz')].find(existsSync);
  // Each save overwrites these two, and by then a pane's number may be another pane's.
  if (SAVE_NAME.test(basename(save)) && latestIn(folder) !== save)
    return { save, sidecar, outdated: [assistants, contents].flatMap((path) => path ?? []) };
  return { save, sidecar, assistants, contents, outdated: [] };
}
