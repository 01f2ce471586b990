// What a Rollout names. Its controller rejects it while any of these is missing.
// Models getRolloutReferencedResources() in rollout/controller.go of argoproj/argo-rollouts.

import { type FieldPath, valueAt } from '../../../base';
import { kindOf, type ObjectRef } from '../../object';
import { referencesAt, refFrom } from '../../traits/reference-fields';
import type { Reference } from '../../traits/traits';
import type { KubeObject } from '../../types';
import { EACH, pathsLike, textAt } from '../../written';
import { VIRTUAL_SERVICE } from '../istio';

export const CANARY_PATH = ['spec', 'strategy', 'canary'];
export const BLUE_GREEN_PATH = ['spec', 'strategy', 'blueGreen'];
export const ROUTING_PATH = [...CANARY_PATH, 'trafficRouting'];
export const WORKLOAD_REF_PATH = ['spec', 'workloadRef'];

export const ANALYSIS_TEMPLATE = 'AnalysisTemplate.argoproj.io';
export const CLUSTER_ANALYSIS_TEMPLATE = 'ClusterAnalysisTemplate.argoproj.io';

/** The Services that lead only to the revision on trial. */
const TRIAL_SERVICES = [
  [...CANARY_PATH, 'canaryService'],
  [...CANARY_PATH, 'pingPong', 'pingService'],
  [...CANARY_PATH, 'pingPong', 'pongService'],
  [...BLUE_GREEN_PATH, 'previewService'],
];
const SERVICES = [[...CANARY_PATH, 'stableService'], [...BLUE_GREEN_PATH, 'activeService'], ...TRIAL_SERVICES];

const INGRESSES = [
  [...ROUTING_PATH, 'nginx', 'stableIngress'],
  [...ROUTING_PATH, 'nginx', 'stableIngresses', EACH],
  [...ROUTING_PATH, 'alb', 'ingress'],
  [...ROUTING_PATH, 'alb', 'ingresses', EACH],
];

const VIRTUAL_SERVICES = [
  [...ROUTING_PATH, 'istio', 'virtualService', 'name'],
  [...ROUTING_PATH, 'istio', 'virtualServices', EACH, 'name'],
];

const ANALYSES = [
  [...CANARY_PATH, 'analysis'],
  [...CANARY_PATH, 'steps', EACH, 'analysis'],
  [...BLUE_GREEN_PATH, 'prePromotionAnalysis'],
  [...BLUE_GREEN_PATH, 'postPromotionAnalysis'],
];

export function rolloutReferencesOf(rollout: KubeObject): Reference[] {
  const at = (patterns: readonly FieldPath[]): FieldPath[] => patterns.flatMap((each) => pathsLike(rollout, each));
  const workload = workloadRefOf(rollout);
  return [
    ...(workload ? [needed(workload, [...WORKLOAD_REF_PATH, 'name'])] : []),
    ...servicesAt(rollout, SERVICES),
    ...INGRESSES.flatMap((pattern) => referencesAt(rollout, 'Ingress', 'rollout', pattern)),
    ...at(VIRTUAL_SERVICES).map((path) => {
      const [name = '', namespace = rollout.metadata.namespace] = textAt(rollout, ...path).split('.');
      return needed({ kind: VIRTUAL_SERVICE, name, namespace }, path);
    }),
    ...at(ANALYSES.map((analysis) => [...analysis, 'templates', EACH])).map((path) => {
      const name = textAt(rollout, ...path, 'templateName');
      const isClusterScoped = valueAt(rollout, [...path, 'clusterScope']) === true;
      const ref = isClusterScoped
        ? { kind: CLUSTER_ANALYSIS_TEMPLATE, name }
        : refFrom(rollout, ANALYSIS_TEMPLATE, name);
      return needed(ref, [...path, 'templateName']);
    }),
  ].filter(({ ref }) => ref.name !== '');
}

/** The Services whose selectors the controller ties to one revision. */
export function managedServicesOf(rollout: KubeObject): ObjectRef[] {
  return servicesAt(rollout, SERVICES).map(({ ref }) => ref);
}

/** They are meant to have no backend while the new pods start. */
export function trialServicesOf(rollout: KubeObject): ObjectRef[] {
  return servicesAt(rollout, TRIAL_SERVICES).map(({ ref }) => ref);
}

/** The object whose template a Rollout runs in place of one of its own. */
export function workloadRefOf(rollout: KubeObject): ObjectRef | undefined {
  const field = (name: string): string => textAt(rollout, ...WORKLOAD_REF_PATH, name);
  const kind = kindOf({ apiVersion: field('apiVersion'), kind: field('kind') });
  return kind && field('name') ? refFrom(rollout, kind, field('name')) : undefined;
}

function servicesAt(rollout: KubeObject, patterns: readonly FieldPath[]): Reference[] {
  return patterns.flatMap((pattern) => referencesAt(rollout, 'Service', 'rollout', pattern));
}

function needed(ref: ObjectRef, path: FieldPath): Reference {
  return { ref, use: 'rollout', path, optional: false, keys: [] };
}
