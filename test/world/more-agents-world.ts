import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { AgentWorld, API_KEY } from './agent-world.ts';
import { Model } from './models.ts';
import { ROOT } from './world.ts';

/** OpenCode's own package gets its binary from an install script, which may not have run. */
export const MORE_PROGRAMS = {
  gemini: join(ROOT, 'node_modules/@google/gemini-cli/bundle/gemini.js'),
  opencode: join(ROOT, `node_modules/opencode-${process.platform}-${process.arch}/bin/opencode`),
  copilot: join(ROOT, 'node_modules/@github/copilot/npm-loader.js'),
};

/** A user who also has the real Gemini CLI, OpenCode and Copilot CLI. The last two talk to the Anthropic mock. */
export class MoreAgentsWorld extends AgentWorld {
  gemini!: Model;

  static override async create(): Promise<MoreAgentsWorld> {
    const world = await new MoreAgentsWorld().start();
    world.gemini = await Model.start('gemini', world.root);
    onTestFinished(() => world.gemini.stop());
    world.installMore();
    return world;
  }

  override calls = () => this.models.claude.requests().length + this.gemini.requests().length;

  /** Copilot CLI takes a killed holder of its lock for a live one until that is reaped, and opens a dialog about it. */
  override killAll(): Promise<void> {
    return super.killAll({ reaped: true });
  }

  /** OpenCode has no id before its first prompt. */
  override async launch(pane: string, line: string): Promise<void> {
    await this.open(pane);
    await this.type(pane, line);
    await this.reaches(pane, 'idle');
  }

  /** Enter follows once the text is drawn, and not at once: Gemini CLI takes a quick one for part of a paste. */
  override async submit(pane: string, text: string): Promise<void> {
    await this.sarkos('send', pane, '--', text);
    await expect.poll(() => this.screen(pane)).toContain(text);
    await this.sarkos('keys', pane, 'Enter');
  }

  protected override async modelOf(pane: string): Promise<Model> {
    return (await this.agent(pane))?.kind === 'gemini' ? this.gemini : this.models.claude;
  }

  private installMore(): void {
    for (const [name, path] of Object.entries(MORE_PROGRAMS)) symlinkSync(path, join(this.home, 'bin', name));
    const json = (name: string, value: object) => this.write(name, JSON.stringify(value));
    const { url } = this.models.claude;
    json('.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      model: { name: 'gemini-2.5-flash' },
    });
    json('.config/opencode/opencode.json', {
      model: 'anthropic/claude-sonnet-4-5',
      provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
      permission: { bash: 'ask' },
    });
    json('.copilot/config.json', { trustedFolders: [this.project] });
    this.addToRc(`export GEMINI_API_KEY=${API_KEY} GOOGLE_GEMINI_BASE_URL=${this.gemini.url}
      export OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1
      export npm_config_offline=true
      export COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false COPILOT_MODEL=claude-sonnet-4-5
      export COPILOT_PROVIDER_TYPE=anthropic COPILOT_PROVIDER_BASE_URL=${url} COPILOT_PROVIDER_API_KEY=${API_KEY}`);
  }
}
