import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type Line, malformed, readLines } from './text-file.ts';
import { type Cell, parseLayout } from './tmux-layout.ts';

export type SavedPane = { index: number; cwd: string; active: boolean; where: string };
export type SavedWindow = {
  session: string;
  index: number;
  name: string;
  /** Whether the name is the user's. tmux changes any other with the program in the pane. */
  named: boolean;
  active: boolean;
  zoomed: boolean;
  panes: (SavedPane & Cell)[];
};
/** `groups` gives, for a session that only shows another's windows, that other. */
export type Save = { windows: SavedWindow[]; groups: Map<string, string> };

const isIndex = (field: string) => /^\d{1,9}$/.test(field);

/** A saved folder. tmux has none for a pane whose program has died. */
export function folderIn(field: string, where: string): string {
  if (!/^($|\/|~$|~\/)/.test(field) || field.length > 4000 || field.includes('\0'))
    throw malformed(where, 'the folder is not an absolute path');
  return resolve(homedir(), field.replace(/^~/, '.'));
}

function parsePane({ text, where }: Line) {
  const [, session = '', window = '', , , index = '', ...tail] = text.split('\t');
  // An empty title is lost as the plugin splits its fields, which moves the folder one to the left.
  const [folder = '', active = '', ...commands] = tail[1]?.startsWith(':') ? tail.slice(1) : tail;
  if (!session || !isIndex(window) || !isIndex(index) || !folder.startsWith(':') || !commands.length)
    throw malformed(where, 'this is not a whole pane line');
  const cwd = folderIn(folder.slice(1).replaceAll('\\ ', ' '), where);
  const pane: SavedPane = { index: Number(index), cwd, active: active === '1', where };
  return { key: `${session}\t${Number(window)}`, pane, hasCommand: commands.at(-1) !== ':' };
}

function parseWindow({ text, where }: Line, unclaimed: Map<string, SavedPane[]>): SavedWindow {
  const [, session = '', index = '', name = '', active, flags = '', layout, renames] = text.split('\t');
  if (!session || !isIndex(index) || !name.startsWith(':') || layout === undefined)
    throw malformed(where, 'this is not a whole window line');
  const cells = parseLayout(layout);
  if (!cells) throw malformed(where, "the window's layout cannot be read");
  const key = `${session}\t${Number(index)}`;
  const saved = (unclaimed.get(key) ?? []).toSorted((a, b) => a.index - b.index);
  unclaimed.delete(key);
  if (saved.length !== cells.length)
    throw malformed(where, `the window's layout has ${cells.length} panes, and the save has ${saved.length} for it`);
  return {
    session,
    index: Number(index),
    name: name.slice(1),
    named: renames === 'off',
    active: active === '1',
    zoomed: flags.includes('Z'),
    panes: cells.flatMap((cell) => {
      const pane = saved[cell.position];
      return pane ? { ...pane, ...cell } : [];
    }),
  };
}

/** Reads the file that tmux-resurrect writes. */
export function readSave(path: string): Save {
  const panes = new Map<string, SavedPane[]>();
  const groups = new Map<string, string>();
  const windowLines: Line[] = [];
  let inCommand = false;
  for (const line of readLines(path)) {
    const [kind = '', ...fields] = line.text.split('\t');
    // A shell with several children has their command lines saved one below the other.
    if (inCommand && !fields.length && !/^(pane|window)( |$)/.test(kind)) continue;
    inCommand = false;
    if (kind === 'pane') {
      const { key, pane, hasCommand } = parsePane(line);
      const others = panes.get(key) ?? [];
      if (others.some(({ index }) => index === pane.index)) throw malformed(line.where, 'this pane is listed twice');
      panes.set(key, [...others, pane]);
      inCommand = hasCommand;
    } else if (kind === 'window') windowLines.push(line);
    else if (kind === 'grouped_session' && fields[0] && fields[1]) groups.set(fields[0], fields[1]);
    else if (kind !== 'state') throw malformed(line.where, 'this is not a line of a tmux-resurrect save');
  }
  const windows = windowLines.map((line) => parseWindow(line, panes));
  const [stray] = [...panes.values()].flat();
  if (stray) throw malformed(stray.where, "this pane's window is not in the save, which may be cut short");
  if (!windows.length) throw malformed(path, 'the save holds no windows');
  return { windows, groups };
}
