import type { ComponentChildren, VNode } from 'preact';

/** With no label it is decoration, which a screen reader skips. */
export function Icon({ name, label }: { name: string; label?: string }): VNode {
  const className = `codicon codicon-${name}`;
  if (label === undefined) return <i class={className} aria-hidden="true" />;
  return <i class={className} role="img" aria-label={label} />;
}

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/;

/** A sentence whose `code` is in backticks. Nothing else in it is markup. */
export function Prose({ text }: { text: string }): VNode {
  // Splitting yields prose, fence, code, prose, and so on.
  const parts = text.split(CODE_SPAN).map((part, i) => [part, null, <code key={i}>{part.trim()}</code>][i % 3]);
  return <span class="prose">{parts}</span>;
}

/** The same sentence for a tooltip or a label. */
export function plain(text: string): string {
  return text.replace(new RegExp(CODE_SPAN, 'g'), '$2');
}

/** Content that a screen reader tells in other words, such as those for its icons and colours. */
export function Spoken({ as, children }: { as: string; children: ComponentChildren }): VNode {
  return (
    <>
      <span class="spoken">{as}</span>
      <span class="shown" aria-hidden="true">
        {children}
      </span>
    </>
  );
}
