import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { expect, onTestFinished } from 'vitest';
import type { EventOf } from '../../src/journal/events.ts';
import { API_KEY, CLAUDE, claudeExports, claudeSettings } from './claude-setup.ts';
import { type Kind, Model } from './models.ts';
import { ROOT, World, type WorldOptions } from './world.ts';

export const KINDS: Kind[] = ['claude', 'codex'];
export { API_KEY };

export const PROGRAMS = {
  claude: CLAUDE,
  codex: join(ROOT, 'node_modules/@openai/codex/bin/codex.js'),
};

/** A user who has the real Claude Code and Codex, set up against the mocks and known only to their rc files. */
export class AgentWorld extends World {
  models!: Record<Kind, Model>;
  /** Every prompt that `say` has made up. */
  private readonly said: string[] = [];

  static async create(options?: WorldOptions): Promise<AgentWorld> {
    return new AgentWorld(options).start();
  }

  protected async start(): Promise<this> {
    const [claude, codex] = await Promise.all([Model.start('claude', this.root), Model.start('codex', this.root)]);
    onTestFinished(() => {
      claude.stop();
      codex.stop();
    });
    this.models = { claude, codex };
    this.install();
    return this;
  }

  /** Sets both agents up, in their usual folders or the given ones, to trust these projects. */
  setUpAgents(folders: string[], claudeFile = '.claude.json', codexFolder = '.codex'): void {
    this.write(claudeFile, claudeSettings(folders));
    const toml = [
      'model = "mock-model"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false',
      'analytics.enabled = false\nfeedback.enabled = false',
      'features = { daemon_updates = false, plugins = false, apps = false }',
      `[model_providers.mock]\nname = "mock"\nbase_url = "${this.models.codex.url}/v1"\nwire_api = "responses"`,
      ...folders.map((folder) => `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"`),
    ];
    this.write(`${codexFolder}/config.toml`, `${toml.join('\n')}\n`);
  }

  /** Adds a line to the rc file of bash and zsh. */
  addToRc(line: string): void {
    for (const name of ['.bashrc', '.zshrc']) appendFileSync(join(this.home, name), `${line}\n`);
  }

  /** Puts a script in place of an agent's program, and returns a function that puts the program back. */
  replaceProgram(kind: Kind, script: string): () => void {
    const path = join(this.home, 'bin', kind);
    renameSync(path, `${path}.real`);
    this.write(`bin/${kind}`, script, 0o755);
    return () => renameSync(`${path}.real`, path);
  }

  agent = async (pane: string) => (await this.pane(pane))?.agent;
  calls = () => KINDS.reduce((sum, kind) => sum + this.models[kind].requests().length, 0);

  async pidOfAgent(pane: string): Promise<number> {
    const started = (await this.events('--pane', pane, '--type', 'agent.started')) as EventOf<'agent.started'>[];
    return started.at(-1)?.pid ?? Number.NaN;
  }

  async reaches(pane: string, status: string): Promise<void> {
    await expect.poll(async () => (await this.agent(pane))?.status).toBe(status);
  }

  /** Types a command that starts an agent, and waits until that is ready for a prompt. */
  async launch(pane: string, line: string): Promise<void> {
    if (!(await this.run('capture', pane)).stdout) await this.open(pane);
    await this.type(pane, line);
    await expect.poll(() => this.agent(pane)).toMatchObject({ status: 'idle', sessionId: expect.any(String) });
  }

  /** Types a line at an agent. */
  async submit(pane: string, text: string): Promise<void> {
    await this.type(pane, text);
  }

  /** Sends a prompt, by default one that no other has, and waits for the end of the turn. Returns the prompt. */
  async say(pane: string, prompt = `word-${randomUUID().slice(0, 8)}`): Promise<string> {
    const model = await this.modelOf(pane);
    if (prompt.startsWith('word-')) this.said.push(prompt);
    await this.submit(pane, prompt);
    await expect.poll(() => model.turnWith(JSON.stringify(prompt).slice(1, -1))).toBeDefined();
    await this.reaches(pane, 'idle');
    return prompt;
  }

  /** Types a command that changes the conversation, and waits until Sarkos has seen the change. */
  async switchWith(pane: string, command: string): Promise<void> {
    const before = (await this.agent(pane))?.sessionId;
    await this.submit(pane, command);
    await expect.poll(async () => (await this.agent(pane))?.sessionId ?? before).not.toBe(before);
  }

  async comesBack(pane: string, outcome = 'resumed'): Promise<string> {
    await expect.poll(async () => (await this.pane(pane))?.restore?.outcome).toMatch(/^(?!resuming)/);
    const { restore } = (await this.pane(pane)) ?? {};
    expect(restore).toMatchObject({ outcome });
    if (outcome === 'resumed') await this.reaches(pane, 'idle');
    return restore?.reason ?? '';
  }

  /** The judge: a new prompt must reach the model with exactly these of the earlier ones. Returns that request. */
  async holds(pane: string, ...prompts: string[]): Promise<string> {
    const earlier = [...this.said];
    const probe = await this.say(pane);
    const request = (await this.modelOf(pane)).turnWith(probe) ?? '';
    expect(earlier.filter((prompt) => request.includes(prompt)).sort()).toEqual(prompts.toSorted());
    this.said.pop();
    return request;
  }

  /** Restarts, and checks that each of these panes resumes without a call of the model. */
  async restartAndResume(...panes: string[]): Promise<void> {
    await this.events('--type', 'boot');
    await this.killAll();
    const calls = this.calls();
    await this.sarkos('start');
    for (const pane of panes) await this.comesBack(pane);
    expect(this.calls()).toBe(calls);
  }

  protected async modelOf(pane: string): Promise<Model> {
    return this.models[(await this.agent(pane))?.kind as Kind];
  }

  private install(): void {
    const bin = join(this.home, 'bin');
    mkdirSync(bin);
    for (const [name, path] of Object.entries({ ...PROGRAMS, node: process.execPath }))
      symlinkSync(path, join(bin, name));
    const exports = claudeExports(this.models.claude.url);
    this.addToRc([...exports, `export PATH=${quote(bin)}:$PATH`].join('\n'));
    this.write('.config/fish/config.fish', [...exports, `set -gx PATH ${quote(bin)} $PATH`].join('\n'));
    this.setUpAgents([this.project]);
  }
}
