import type { Overruns } from '../../cel';
import type { State } from '../state';
import { Slot } from '../store/memory';

const overruns = new Slot<number>();

/** How often each CEL expression has run out of budget, be it in a policy or in a definition. */
export const overrunsIn = ({ memory }: State): Overruns => overruns.in(memory);
