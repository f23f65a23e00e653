import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AgentWorld, API_KEY, KINDS } from '../world/agent-world.ts';
import { canUnshare, programPath } from '../world/world.ts';

describe.each(KINDS)('%s', (kind) => {
  test('flags and its data folder are kept, and the prompt argument is not sent again', async () => {
    const world = await AgentWorld.create();
    const folder = join(world.home, "it's $(odd) 日本");
    mkdirSync(folder);
    world.setUpAgents([folder], 'other/.claude.json', 'other');
    await world.open('a', '--cwd', folder);
    const flags = kind === 'claude' ? '--append-system-prompt' : '-c developer_instructions=';
    await world.launch(
      'a',
      `CLAUDE_CONFIG_DIR=~/other CODEX_HOME=~/other ${kind} ${flags}${kind === 'claude' ? ' ' : ''}'be $(very) brief' 'from the command line'`,
    );
    await expect.poll(() => world.models[kind].turnWith('from the command line')).toBeDefined();
    await world.reaches('a', 'idle');
    const prompt = await world.say('a');

    await world.restartAndResume('a');

    const request = await world.holds('a', prompt);
    expect(request).toContain('be $(very) brief');
    expect(request.match(/"from the command line"/g)).toHaveLength(1);
    expect(await world.sarkos('journal', 'inspect', '--json')).not.toContain(API_KEY);
  });

  test('permission bypass comes back off with a note, unless the settings keep it', async () => {
    const world = await AgentWorld.create();
    world.addToRc('export IS_SANDBOX=1');
    const [flag, sign] =
      kind === 'claude' ? ['--dangerously-skip-permissions', /bypass permissions on/] : ['--yolo', /YOLO/];
    await world.launch('a', `${kind} ${flag}`);
    await world.say('a');
    const isOn = async () => {
      const request = world.models[kind].turnWith(await world.say('a')) ?? '';
      return kind === 'claude'
        ? sign.test((await world.screen('a')).split('shift+tab').at(-2)?.slice(-40) ?? '')
        : request
            .match(/`sandbox_mode` is `[\w-]+/g)
            ?.at(-1)
            ?.endsWith('full-access');
    };
    world.configure('restore.keep_bypass = true');
    await world.restartAndResume('a');
    expect(await isOn()).toBe(true);
    world.configure('');
    await world.restartAndResume('a');
    expect(await world.comesBack('a')).toContain('bypass is now off');
    expect(await isOn()).toBe(false);
  });

  test('it is held if the fresh shell lacks its key, and resumes once the user has set that', async () => {
    const world = await AgentWorld.create();
    const variable = `${kind === 'claude' ? 'ANTHROPIC' : 'OPENAI'}_API_KEY=another-key`;
    await world.launch('a', `${variable} ${kind}`);
    const prompt = await world.say('a');
    await world.restartAndResume();
    expect(await world.comesBack('a', 'held')).toMatch(/does not have the \w+_API_KEY/);
    expect((await world.run('resume', 'a')).code).toBe(1);
    await world.command('a', `export ${variable}`);
    await world.sarkos('keys', 'a', 'Enter');
    await world.comesBack('a');
    await world.holds('a', prompt);
  });

  test.skipIf(!canUnshare)('it is held if it ran in a sandbox', async () => {
    const world = await AgentWorld.create();
    await world.launch('a', `unshare --mount ${kind}`);
    await world.say('a');
    await world.restartAndResume();
    expect(await world.comesBack('a', 'held')).toContain('sandbox');
  });
});

const QUESTIONS = {
  bash: ['.bashrc', 'read -p "Update now? " reply; cd /; PROMPT_COMMAND=true; set -u'],
  zsh: ['.zshrc', 'read "reply?Update now? "; cd /; precmd_functions=(); set -u'],
  fish: ['.config/fish/config.fish', 'read -P "Update now? " reply; cd /'],
};
for (const [shell, [file = '', question]] of Object.entries(QUESTIONS)) {
  test.skipIf(!programPath(shell))(
    `${shell}: a resume waits for an rc file's question, and is an ordinary job`,
    async () => {
      const world = await AgentWorld.create({ shell });
      await world.launch('a', 'claude');
      const prompt = await world.say('a');
      world.write(file, `${world.read(file)}\n${question}\n`);
      await world.restart();
      await world.shows('a', 'Update now?');
      expect((await world.pane('a'))?.restore?.outcome).toBe('resuming');
      await world.type('a', 'n');
      await world.comesBack('a');
      await world.sarkos('keys', 'a', 'C-z');
      await world.command('a', 'echo "in $PWD"');
      await world.shows('a', `in ${world.project}`);
      await world.type('a', 'fg');
      await expect.poll(() => world.screen('a')).toContain(`ack: ${prompt}`);
      await world.holds('a', prompt);
    },
  );
}

for (const [from, file, to] of [
  ['bash', '.bash_profile', 'zsh'],
  ['zsh', '.zprofile', 'bash'],
  ['bash', '.bash_profile', 'fish'],
] as const) {
  test.skipIf(!programPath(from) || !programPath(to))(
    `a resume follows ${from} when its profile ends in exec ${to}`,
    async () => {
      const world = await AgentWorld.create({ shell: from });
      world.write(file, `exec ${programPath(to)}\n`);
      await world.launch('a', 'claude');
      const prompt = await world.say('a');
      await world.restartAndResume('a');
      await world.holds('a', prompt);
    },
  );
}

test.skipIf(!programPath('zsh'))('where an rc file loses the hook, the pane says so and how to go on', async () => {
  const world = await AgentWorld.create({ shell: 'zsh' });
  await world.launch('a', 'claude');
  const prompt = await world.say('a');
  world.write('.zprofile', 'exec zsh\n');
  await world.restart();
  await expect.poll(async () => (await world.pane('a'))?.restore?.reason).toContain('sh "$SARKOS_HOOKS/launch"');
  await world.type('a', 'sh "$SARKOS_HOOKS/launch"');
  await world.reaches('a', 'idle');
  await world.holds('a', prompt);
});
