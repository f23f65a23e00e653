import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { programPath, World } from '../world/world.ts';
import { Desktop, hasDesktop } from './desktop.ts';

/** On macOS the daemon would find the real user's agent through launchd. */
const canRun = process.platform === 'linux' && programPath('ssh-agent') !== undefined;

/** A real agent, with one key that has this name. */
async function startAgent(world: World, name: string) {
  const [socket, key] = [join(world.root, `${name}.sock`), join(world.root, name)];
  const agent = spawn('ssh-agent', ['-D', '-a', socket], { env: world.env });
  // ssh-agent hides its environment, so the world may not find it to end it.
  onTestFinished(() => void agent.kill());
  await once(agent.stdout, 'data');
  const env = { ...world.env, SSH_AUTH_SOCK: socket };
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', `key-of-${name}`, '-f', key], { env });
  execFileSync('ssh-add', ['-q', key], { env });
  return { agent, socket };
}

/** Runs `sarkos start` as a login with these variables would. */
function logIn(world: World, env: Record<string, string>): void {
  const [node = '', ...words] = world.cli;
  execFileSync(node, [...words, 'start'], { env: { ...world.env, ...env } });
}

for (const shell of ['bash', 'zsh', 'fish']) {
  describe.skipIf(!canRun || !programPath(shell))(shell, () => {
    test('a pane from before the login gets its agent and display', async () => {
      const world = new World({ shell });
      await world.open('idle');
      await world.open('busy');
      await world.type('busy', `sh -c 'echo wait""ing; read x; ssh-add -l'`);
      await world.shows('busy', 'waiting');
      await world.sarkos('send', 'idle', 'ssh-add -l; printenv DISP');
      const { socket } = await startAgent(world, 'login');
      const XAUTHORITY = `/a b/'"$(touch ran)\`touch ran\`(touch ran)=\\*`;
      logIn(world, { SSH_AUTH_SOCK: socket, DISPLAY: 'forwarded.invalid:10.0', XAUTHORITY, SSH_TTY: 'tty' });
      await world.command('idle', 'LAY XAUTHORITY');
      const shown = await world.history('idle');
      expect(shown).toContain('key-of-login');
      expect(shown).toContain(`forwarded.invalid:10.0\n${XAUTHORITY}\n`);
      expect(existsSync(join(world.project, 'ran'))).toBe(false);
      await world.type('busy', 'go');
      await world.shows('busy', 'key-of-login');
    });

    test('an rc file that finds no agent keeps the one that it sets', async () => {
      const world = new World({ shell });
      const own = await startAgent(world, 'own');
      for (const file of ['.bashrc', '.zshrc', '.config/fish/config.fish'])
        world.write(file, `test -n "$SSH_AUTH_SOCK" || export SSH_AUTH_SOCK=${own.socket}\n`);
      await world.open('before');
      logIn(world, { SSH_AUTH_SOCK: (await startAgent(world, 'login')).socket });
      await world.open('after');
      for (const pane of ['before', 'after']) await world.type(pane, 'ssh-add -l');
      await world.shows('before', 'key-of-own');
      await world.shows('after', 'key-of-login');
    });
  });
}

describe.skipIf(!canRun)('the daemon', () => {
  test("lets a dead login's agent give way to a live one", async () => {
    const world = new World();
    const [first, second, third] = [
      await startAgent(world, 'first'),
      await startAgent(world, 'second'),
      await startAgent(world, 'third'),
    ];
    third.agent.kill('SIGKILL');
    await once(third.agent, 'exit');
    for (const { socket } of [first, second, third]) logIn(world, { SSH_AUTH_SOCK: socket });
    await world.open('a');
    await world.type('a', 'until ssh-add -l | grep key- | tee /dev/tty | grep -q first; do sleep 0.1; done');
    await world.shows('a', 'key-of-second');
    second.agent.kill();
    await world.shows('a', 'key-of-first');
  });

  test.skipIf(!hasDesktop)('asks the service manager for a display that comes later', async () => {
    const world = new World();
    world.write('bin/systemctl', '#!/bin/sh\ncat "$HOME/manager"\n', 0o755);
    Object.assign(world.env, { PATH: `${world.home}/bin:${world.env.PATH}`, XDG_RUNTIME_DIR: world.root });
    await world.open('a');
    const { display } = await Desktop.start(world);
    world.write('manager', `DISPLAY=${display}\n`);
    await expect.poll(() => world.read('../data/run/session')).toContain(`DISPLAY=${display}`);
    await world.type('a', 'xwininfo -root');
    await world.shows('a', 'the root window');
  });
});
