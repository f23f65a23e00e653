import type { Conversation, Fact, Launch } from './events.ts';

const withoutProse = (launch: Launch): Launch => ({ ...launch, prose: [] });

export const redactConversation = <C extends Conversation>(conversation: C): C => ({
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
    case 'agent.started':
      return { ...fact, launch: withoutProse(fact.launch) };
    case 'agent.identified':
      return { ...fact, identity: { ...fact.identity, title: '' } };
    case 'agent.adopted':
      return { ...fact, conversation: redactConversation(fact.conversation) };
    default:
      return fact;
  }
}
