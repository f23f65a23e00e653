import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { ImportedTab } from '../../../protocol/requests.ts';
import { acknowledged, say, sayJson, sayTable, shortPath, warn } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';
import { type Claim, readAssistants, readSidecar } from './conversation-ids.ts';
import { findSave } from './find-save.ts';
import { lastLines, readContents } from './pane-contents.ts';
import { readSave, type Save, type SavedPane, type SavedWindow } from './resurrect-save.ts';

/** All text goes in the one request that makes the import whole, and a request has a limit. */
const MAX_TEXT_BYTES = 12 << 20;
const MAX_PANE_TEXT_BYTES = 1 << 20;
const MAX_NAME_LENGTH = 190;

/** Of two claims to one pane, the later counts. */
function matchClaims({ windows, groups }: Save, claims: Claim[]): Map<SavedPane, Claim> {
  const matched = new Map<SavedPane, Claim>();
  for (const claim of claims) {
    const own = windows.filter(({ session }) => session === (groups.get(claim.session) ?? claim.session));
    const window =
      own.find(({ index }) => String(index) === claim.window) ?? own.find(({ name }) => name === claim.window);
    const pane = window?.panes.find(({ index }) => index === claim.pane);
    if (pane) matched.set(pane, claim);
    else warn(`${claim.where}: the save has no such pane, so ${claim.kind} ${claim.sessionId} is left out`);
  }
  return matched;
}

function tabOf(window: SavedWindow, claims: Map<SavedPane, Claim>, textOf: (address: string) => Uint8Array) {
  const { session, index, named, active, zoomed, panes } = window;
  const name = (window.name || basename(panes[0]?.cwd ?? '') || '/').slice(0, MAX_NAME_LENGTH);
  const identity = ['tmux', session, index, named ? name : ''].join('\t');
  return {
    origin: createHash('sha256').update(identity).digest('hex').slice(0, 32),
    workspace: session.slice(0, MAX_NAME_LENGTH),
    name,
    active,
    zoomed,
    panes: panes.map((pane) => {
      const { position, size, split, cwd } = pane;
      const claim = claims.get(pane);
      return {
        name: position ? `${name}-${position + 1}` : name,
        cwd,
        size,
        active: pane.active,
        split: split && { ...split, from: panes.findIndex((other) => other.position === split.from) },
        text: textOf(`${session}:${index}.${pane.index}`),
        agent: claim && { kind: claim.kind, sessionId: claim.sessionId, cwd: claim.cwd ?? cwd },
      };
    }),
  } satisfies ImportedTab;
}

/** Every file is read and checked before the daemon hears of any. */
export async function importTmux(file: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const files = findSave(file);
  const save = readSave(files.save);
  const contents = files.contents ? readContents(files.contents) : new Map<string, Buffer>();
  const claims = matchClaims(save, [
    ...(files.assistants ? readAssistants(files.assistants) : []),
    ...(files.sidecar ? readSidecar(files.sidecar) : []),
  ]);
  for (const path of files.outdated) warn(`${path} belongs to a later save, and is not used`);
  const share = Math.min(MAX_PANE_TEXT_BYTES, Math.floor(MAX_TEXT_BYTES / contents.size));
  const textOf = (address: string) => lastLines(contents.get(address) ?? Buffer.alloc(0), share);
  const tabs = save.windows.map((window) => tabOf(window, claims, textOf));

  const { panes, notes, ...done } = await withDaemon((client) => client.request('import', { tabs }), { start: true });
  acknowledged(done);
  for (const note of notes) warn(note);
  if (json) return sayJson(panes);
  if (!panes.length) return say(`Every window of ${shortPath(files.save)} is already here.`);
  say(`Imported from ${shortPath(files.save)}:`);
  await sayTable(
    panes.map(({ id, workspace, name, cwd, kind, sessionId }) => [
      id,
      workspace,
      name,
      shortPath(cwd),
      kind ? `${kind} ${sessionId}` : 'shell',
    ]),
  );
  if (panes.some(({ kind }) => kind)) say('"sarkos ls" shows which agents have resumed, and which are held.');
}
