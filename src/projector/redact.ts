import type { Conversation, Fact, Launch } from '../journal/events.ts';
import type { Manifest, Pane } from './manifest/manifest.ts';

const withoutProse = (launch: Launch): Launch => ({ ...launch, prose: [] });

const withoutCommand = (reason: string) => reason.replace(/^(was running|running again): .*/s, '$1: a command');

const withoutJobCommand = <J>(job: J): J => ({ ...job, command: '', fullCommand: '' });

const redactConversation = <C extends Conversation>(conversation: C): C => ({
  ...conversation,
  title: '',
  launch: withoutProse(conversation.launch),
});

/** Removes one pane's command lines, titles and prompts from a control fact, and keeps what a resume needs. */
export function redact<F extends Fact>(fact: F, pane: string): F {
  if (fact.type === 'history.archived') {
    const conversations = fact.conversations.map((past) => (past.pane === pane ? redactConversation(past) : past));
    return { ...fact, conversations };
  }
  if (!('pane' in fact) || fact.pane !== pane) return fact;
  switch (fact.type) {
    case 'pane.opened':
      return { ...fact, command: null };
    case 'process.started':
      return { ...fact, argv: [] };
    case 'job.started':
      return withoutJobCommand(fact);
    case 'agent.started':
      return { ...fact, launch: withoutProse(fact.launch) };
    case 'agent.identified':
      return { ...fact, identity: { ...fact.identity, title: '' } };
    case 'agent.adopted':
      return { ...fact, conversation: redactConversation(fact.conversation) };
    case 'restore.planned':
      return { ...fact, step: { ...fact.step, reason: withoutCommand(fact.step.reason) } };
    default:
      return fact;
  }
}

const redactPane = ({ program, agent, restore, ...pane }: Pane): Pane => ({
  ...pane,
  ...(pane.jobs && { jobs: pane.jobs.map(withoutJobCommand) }),
  command: null,
  program: program && { ...program, argv: [] },
  agent: agent && redactConversation(agent),
  restore: restore && { ...restore, reason: withoutCommand(restore.reason) },
});

/** The manifest that the same events would give with `redact` applied to each. */
export const redactManifest = (manifest: Manifest, id: string): Manifest => ({
  ...manifest,
  panes: manifest.panes.map((pane) => (pane.id === id ? redactPane(pane) : pane)),
  past: manifest.past.map((past) => (past.pane === id ? redactConversation(past) : past)),
});
