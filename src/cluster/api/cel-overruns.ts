import type { Overruns } from '../../cel';
import type { State } from '../state';
import { Slot } from '../store/memory';

const overruns = new Slot<number>();

/** Policies and the rules of definitions share these. */
export const overrunsIn = ({ memory }: State): Overruns => overruns.in(memory);
