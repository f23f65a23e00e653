import { join } from 'shlex';
import { expect, test } from 'vitest';
import { hasTmux, Terminal } from '../world/tmux.ts';
import { programPath, World } from '../world/world.ts';

test('every command has help with an example', async () => {
  const world = new World();
  const commands = (await world.sarkos('__complete', '')).trim().split('\n');
  expect(commands).toEqual(expect.arrayContaining(['start', 'new', 'capture', 'journal']));
  for (const command of commands.filter((name) => name !== 'help')) {
    expect(await world.sarkos(command, '--help')).toMatch(new RegExp(`Examples:\\n.*sarkos ${command}`));
  }
});

const setUps = {
  bash: ['.bashrc', 'eval "$(sarkos completions bash)"'],
  zsh: ['.zshrc', 'autoload -U compinit; compinit -u; source <(sarkos completions zsh)'],
  fish: ['.config/fish/config.fish', 'sarkos completions fish | source'],
};
for (const [shell, [file = '', line = '']] of Object.entries(setUps)) {
  test.skipIf(!hasTmux || !programPath(shell))(`${shell} completes commands, panes and options`, async () => {
    const world = new World({ shell });
    world.write('bin/sarkos', `#!/bin/sh\nexec ${join(world.cli)} "$@"\n`, 0o755);
    world.write(file, `export PATH="$HOME/bin:$PATH"\n${line}\necho ready\n`);
    await world.sarkos('new', '--name', 'backend');
    const terminal = new Terminal(world, shell);
    await expect.poll(terminal.screen).toContain('ready');
    terminal.keys('sarkos capt', 'Tab', 'bac', 'Tab', '--hi', 'Tab', 'done');
    await expect.poll(terminal.screen).toContain('sarkos capture backend --history done');
  });
}
