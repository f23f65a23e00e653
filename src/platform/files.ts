import { accessSync, chmodSync, constants, lstatSync, mkdirSync, statSync } from 'node:fs';
import { access } from 'node:fs/promises';
import { resolve } from 'node:path';

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ESRCH', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG']);

/** For `catch`: null where a file or process is gone or out of reach, and any other error thrown on. */
export function absent(error: unknown): null {
  if (ABSENT.has(codeOf(error) ?? '')) return null;
  throw error;
}

export function unlessAbsent<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    return absent(error);
  }
}

/** Null for text that is not JSON, such as a file caught in the middle of a write. */
export function parseJson(text: string | null): unknown {
  try {
    return JSON.parse(text ?? 'null');
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

/** Refuses a folder that another user could have put there. */
export function assertOwned(folder: string): void {
  const stats = unlessAbsent(() => lstatSync(folder));
  if (stats && stats.uid !== process.getuid?.()) throw new Error(`${folder} belongs to another user`);
}

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  assertOwned(folder);
  chmodSync(folder, 0o700);
}

/** A mount that hangs counts as missing after this long. */
const FOLDER_TIMEOUT_MS = 2000;
const folderChecks = new Map<string, Promise<FolderState>>();
type FolderState = 'present' | 'missing' | 'denied';

export function folderState(folder: string): Promise<FolderState> {
  // One check a folder at a time: each that hangs holds a thread that the journal needs too.
  const check =
    folderChecks.get(folder) ??
    access(`${folder}/.`, constants.R_OK | constants.X_OK)
      .then(
        (): FolderState => 'present',
        (error): FolderState => (codeOf(error) === 'EACCES' || codeOf(error) === 'EPERM' ? 'denied' : 'missing'),
      )
      .finally(() => folderChecks.delete(folder));
  folderChecks.set(folder, check);
  return new Promise((settle) => {
    const timer = setTimeout(settle, FOLDER_TIMEOUT_MS, 'missing');
    void check.then(settle).finally(() => clearTimeout(timer));
  });
}

export const isExecutable = (path: string): boolean =>
  unlessAbsent(() => accessSync(path, constants.X_OK) ?? statSync(path).isFile()) === true;

/** Every place on a PATH where a command is, in order. */
export const findOnPath = (name: string, path = '', cwd = '/'): string[] =>
  path
    .split(':')
    .map((folder) => resolve(cwd, folder, name))
    .filter(isExecutable);
