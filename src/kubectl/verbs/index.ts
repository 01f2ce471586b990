import type { Verb } from '../command/command';
import { apply } from './apply';
import { canI } from './auth';
import { autoscale } from './autoscale';
import { setContext } from './config';
import { cordon, uncordon } from './cordon';
import { CREATE_VERBS } from './create';
import { remove } from './delete';
import { describe } from './describe';
import { drain } from './drain';
import { events } from './events';
import { exec } from './exec';
import { expose } from './expose';
import { get } from './get';
import { annotate, label } from './label';
import { patch } from './patch';
import { replace } from './replace';
import { ROLLOUT_VERBS } from './rollout';
import { run } from './run';
import { scale } from './scale';
import { SET_VERBS } from './set';
import { taint } from './taint';
import { version } from './version';
import { wait } from './wait';

/** Every command that is simulated. */
export const VERBS: readonly Verb[] = [
  ...[apply, ...CREATE_VERBS, replace, patch, remove],
  ...[run, expose, scale, autoscale, ...SET_VERBS, label, annotate],
  ...[...ROLLOUT_VERBS, cordon, uncordon, drain, taint],
  ...[get, describe, events, exec, wait, canI, version, setContext],
];
