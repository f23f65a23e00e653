// A plugin of OpenCode's TUI. It keeps a file that says which conversation is on screen, and what that is doing.
import { renameSync, writeFileSync } from 'node:fs';
import { createEffect, createRoot } from 'solid-js';

function onScreen({ route, state }) {
  const { name, params } = route.current;
  if (name === 'home') return { sessionId: null, activity: 'idle' };
  let session = name === 'session' ? state.session.get(params.sessionID) : undefined;
  // A subagent's view belongs to the conversation that started it.
  while (session?.parentID) session = state.session.get(session.parentID);
  if (!session) return null;
  const { id } = session;
  const asks = state.session.permission(id).length + state.session.question(id).length > 0;
  const works = (state.session.status(id)?.type ?? 'idle') !== 'idle';
  return { sessionId: id, activity: asks ? 'waiting' : works ? 'running' : 'idle' };
}

async function tui(api) {
  // A user's own settings may load it outside a pane.
  if (!process.env.SARKOS_OPENCODE) return;
  const path = `${process.env.SARKOS_OPENCODE}.${process.pid}`;
  createRoot((dispose) => {
    api.lifecycle.onDispose(dispose);
    createEffect(() => {
      const view = onScreen(api);
      if (!view) return;
      try {
        writeFileSync(`${path}.part`, JSON.stringify({ ...view, cwd: process.cwd() }), { mode: 0o600 });
        renameSync(`${path}.part`, path);
      } catch (error) {
        api.ui.toast({ variant: 'warning', message: `Sarkos cannot follow this conversation: ${error.message}` });
        dispose();
      }
    });
  });
}

export default { id: 'sarkos', tui };
