import { useState } from 'preact/hooks';

/** A page that the user turned to, until what the pane follows changes. */
export function usePage(followed: unknown): [number | undefined, (page: number) => void] {
  const [turned, setTurned] = useState<{ page: number; followed: unknown }>();
  return [turned && turned.followed === followed ? turned.page : undefined, (page) => setTurned({ page, followed })];
}
