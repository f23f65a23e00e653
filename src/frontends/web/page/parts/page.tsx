import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** It takes the focus as it opens, so that Tab goes on from here. */
export function Page({
  title,
  lead,
  children,
}: {
  title: string;
  lead: ComponentChildren;
  children: ComponentChildren;
}) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);
  return (
    <div class="page" ref={box} tabIndex={-1}>
      <header>
        <h1>{title}</h1>
        <div class="lead">{lead}</div>
      </header>
      {children}
    </div>
  );
}
