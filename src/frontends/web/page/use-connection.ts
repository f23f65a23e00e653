import { useLayoutEffect, useState } from 'preact/hooks';
import type { Subscription } from '../../../protocol/calls.ts';
import type { App } from './app.ts';

/**
 * Keeps a subscription while a component is there, and makes it again on each new connection. Gives the reason if the
 * daemon refused or ended it.
 */
export function useSubscription(app: App, subscribe: () => Subscription | null, inputs: unknown[]): string | null {
  const [problem, setProblem] = useState<string | null>(null);
  const { client } = app;
  useLayoutEffect(() => {
    setProblem(null);
    const subscription = client.isOpen ? subscribe() : null;
    subscription?.ended.catch((error: Error) => client.isOpen && setProblem(error.message));
    return subscription?.cancel;
  }, [client, ...inputs]);
  return problem;
}

/** The latest answer to a request, which is made again when its inputs change, and the reason if it failed. */
export function useAnswer<T>(
  app: App,
  request: () => Promise<T> | null,
  inputs: unknown[],
): [T | undefined, string | null] {
  const [answer, setAnswer] = useState<T>();
  const ask = () => {
    let wanted = true;
    const ended = Promise.resolve(request()).then(
      (value) => wanted && setAnswer(value ?? undefined),
      (error) => wanted && Promise.reject(error),
    );
    const cancel = () => {
      wanted = false;
    };
    return { ended, cancel };
  };
  return [answer, useSubscription(app, ask, inputs)];
}
