import { spawn } from 'node:child_process';
import { findOnPath } from './files.ts';
import { isOverSsh } from './session.ts';

/** Puts text on the desktop's clipboard, if this process has a desktop and a program for it. */
export function copyToClipboard(text: string, env = process.env): void {
  const programs = [
    ...(process.platform === 'darwin' ? [['pbcopy']] : []),
    ...(env.WAYLAND_DISPLAY ? [['wl-copy']] : []),
    ...(env.DISPLAY
      ? [
          ['xclip', '-selection', 'clipboard'],
          ['xsel', '--clipboard', '--input'],
        ]
      : []),
  ];
  const [name, ...args] = programs.find(([each = '']) => findOnPath(each, env.PATH).length) ?? [];
  if (!name || isOverSsh(env)) return;
  const child = spawn(name, args, { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  // The terminal has been given the text too, so a failure here is not the user's concern.
  child.on('error', () => child.stdin.destroy()).unref();
  child.stdin.on('error', () => child.kill()).end(text);
}
