import { appendFileSync, symlinkSync } from 'node:fs';
import { CLAUDE, claudeExports, claudeSettings } from '../../test/world/claude-setup.ts';
import { Model } from '../../test/world/models.ts';
import { until } from './clock.ts';
import type { Multiplexer } from './multiplexer.ts';

/** Sets the real Claude Code up against a mock model, for the length of `use`. Call it before any pane is opened. */
export async function withClaude<T>({ box }: Multiplexer, use: (model: Model) => Promise<T>): Promise<T> {
  const model = await Model.start('claude', box.home);
  box.write('.claude.json', claudeSettings([box.home]));
  symlinkSync(CLAUDE, box.path('bin/claude'));
  appendFileSync(box.path('.bash_profile'), [...claudeExports(model.url), 'PATH=~/bin:$PATH\n'].join('\n'));
  return use(model).finally(() => model.stop());
}

export async function startClaude(multiplexer: Multiplexer, pane: string, prompt = ''): Promise<void> {
  await multiplexer.type(pane, `claude ${prompt} --permission-mode acceptEdits --allowedTools Bash`);
  await until('Claude Code', async () => (await multiplexer.screen(pane)).includes('accept edits'));
}
