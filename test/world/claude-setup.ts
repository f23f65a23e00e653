import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export const API_KEY = 'sk-ant-test-0123456789abcdefghij';

const binaryPackage = `@anthropic-ai/claude-code-${process.platform}-${process.arch}/package.json`;
export const CLAUDE = join(dirname(createRequire(import.meta.url).resolve(binaryPackage)), 'claude');

/** A `.claude.json` that has answered every first-run question, and trusts these projects. */
export function claudeSettings(folders: string[]): string {
  const projects = Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }]));
  const approved = { customApiKeyResponses: { approved: [API_KEY.slice(-20), 'another-key'] } };
  const seen = { hasCompletedOnboarding: true, hasSeenAutoDefaultNudge: true, bypassPermissionsModeAccepted: true };
  return JSON.stringify({ ...seen, ...approved, projects });
}

/** The lines of an rc file that point Claude Code at a mock, and at nothing else. */
export const claudeExports = (url: string): string[] => [
  `export ANTHROPIC_BASE_URL=${url}`,
  `export ANTHROPIC_API_KEY=${API_KEY}`,
  'export DISABLE_TELEMETRY=1',
  'export DISABLE_AUTOUPDATER=1',
  'export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1',
];
