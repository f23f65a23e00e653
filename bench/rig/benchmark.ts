import { type Multiplexer, Sarkos, Tmux } from './multiplexer.ts';
import { inSandbox } from './sandbox.ts';

/** Where things are. `resurrect` is a checkout of tmux-resurrect. */
export type Rig = { scratch: string; sarkos: string; tmux: string; resurrect: string | undefined };

export type Row = {
  work: string;
  sarkos: string;
  tmux?: string;
  ratio?: string;
  goal?: string;
  met?: boolean;
  limit?: string;
};
export type Benchmark = (rig: Rig) => Promise<Row[]>;

export const withSarkos = <T>(rig: Rig, use: (sarkos: Sarkos) => Promise<T>): Promise<T> =>
  inSandbox(rig.scratch, (box) => use(new Sarkos(box, rig.sarkos)));

export const withTmux = <T>(rig: Rig, use: (tmux: Tmux) => Promise<T>): Promise<T> =>
  inSandbox(rig.scratch, (box) => use(new Tmux(box, rig.tmux)));

/** Does the same work on each contestant, one after the other. */
export async function onBoth<T>(rig: Rig, use: (multiplexer: Multiplexer) => Promise<T>) {
  return { sarkos: await withSarkos(rig, use), tmux: await withTmux(rig, use) };
}

export const inSeconds = (value: number): string => `${value.toFixed(2)} s`;

/** The cells for two costs, where the goal, if there is one, is that tmux's is `goal` times that of Sarkos. */
export function compare(
  costs: { sarkos: number; tmux: number },
  goal: number | undefined,
  format: (cost: number) => string,
) {
  const ratio = costs.tmux / costs.sarkos;
  return {
    sarkos: format(costs.sarkos),
    tmux: format(costs.tmux),
    ratio: `${ratio.toFixed(2)}x`,
    ...(goal && { goal: `${goal}x`, met: ratio >= goal }),
  };
}
