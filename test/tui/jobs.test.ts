import { expect, test } from 'vitest';
import { AgentWorld } from '../world/agent-world.ts';
import { hasTmux } from '../world/tmux.ts';
import { User } from './user.ts';

const until = (file: string) => `until test -e ${file}; do sleep 0.1; done`;

test.skipIf(!hasTmux)("jobs are counted, listed, followed and stopped, and a log's controls stay text", async () => {
  const world = await AgentWorld.create();
  const hostile = String.raw`\033]52;c;aGk=\007\033]2;taken\007\033[?1049l\033[31mred\tcell\033c\n`;
  world.write('project/log.sh', `${until('go')}; seq -f 'row %g.' 100; printf '${hostile}'; ${until('end')}; exit 3`);
  await world.launch('a', 'claude --permission-mode default --allowedTools Bash');
  const user = await User.at(world, { cols: 110 });
  user.command('&');
  await user.sees('No background jobs');
  user.keys('q');
  const input = { command: 'sh log.sh &&\ntrue second line', run_in_background: true };
  await world.say('a', `TOOL: Bash ${JSON.stringify(input)}`);
  for (const command of ['tail -f log.sh', 'tail -f /dev/null', 'tail -n1 -f log.sh'])
    await world.say('a', `BGBASH: ${command}`);
  await expect.poll(user.sidebar).toContain('4 jobs');
  await expect.poll(user.status).toMatch(/4 jobs.*& jobs/);

  user.command('&');
  await user.sees(/▌j1 +a +running +sh log.sh/);
  user.keys('c');
  await user.sees(/Command of j1.*\n│ sh log.sh .*\n│ true second line/);
  user.keys('q', 'Enter');
  await user.sees(/Log of j1, running: sh log.sh.*\n.*No output yet/);
  const output = user.record();
  world.write('project/go', '');
  await user.sees(/row 100\..*\n│ red {5}cell\\ec/);
  expect(output()).not.toMatch(/\x1b(]52|]2;taken|\[\?1049l|c)/);
  user.keys('g');
  await user.sees('│ row 1.');
  user.keys('Escape');
  await user.sees('▌j1');

  user.keys('x');
  await user.sees('Stop j1: sh log.sh');
  world.write('project/end', '');
  await user.sees(/j1 +a +exited 3/);
  user.keys('y');
  await user.sees('│ job j1 is not running');

  user.keys('PageUp');
  user.paste('xy');
  user.keys('x', 'n', 'Down', 'x', 'y');
  await user.sees(/j2 +a +running[\s\S]*j3 +a +stopped/);
  user.keys('X');
  await user.sees('Stop 2 jobs of a?');
  user.keys('y');
  await user.sees(/j2 +a +stopped[\s\S]*j4 +a +stopped/);
  user.keys('q');
  await expect.poll(user.screen).not.toMatch(/Background jobs|\d jobs?\b/);
});
