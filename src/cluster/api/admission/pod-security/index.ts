import { code, count, list, named } from '../../../../base';
import {
  containersOf,
  type FieldError,
  isCustom,
  isKind,
  type Labels,
  labelsAt,
  type Namespace,
  type Pod,
  POD_SECURITY_LABEL,
  podShapeOf,
  type Refusal,
  type Release,
} from '../../../../kube';
import { invalidRefusal, refuse } from '../../refusals';
import type { Plugin, Review } from '../plugin';
import { type Level, type LevelVersion, type SecurityViolation, violationsOf } from './checks';

// Models PodSecurity admission, in k8s.io/pod-security-admission/admission/admission.go.

const PREFIX = 'pod-security.kubernetes.io/';

const WARN = `${PREFIX}warn`;
const LEVELS: readonly Level[] = ['privileged', 'baseline', 'restricted'];
const VERSION = /^(?:latest|v1\.(0|[1-9]\d*))$/;
const VIOLATIONS_SHOWN = 4;

export const checkPodSecurity: Plugin = (review) => {
  const { object, old, store, knowledge } = review;
  if (isKind(object, 'Namespace')) {
    warnOfRunningPods(object, review);
    return checkLabels(object);
  }
  const { namespace: name = '' } = object.metadata;
  const party = { kind: 'Namespace', name };
  const labels =
    (store.get('Namespace', undefined, name) ?? knowledge.elsewhere?.find(party)?.object)?.metadata.labels ?? {};
  if (labels[POD_SECURITY_LABEL] === undefined && labels[WARN] === undefined) return undefined;
  // Kubernetes itself does not look into a custom workload.
  const shape = knowledge.exact && isCustom(object) ? undefined : podShapeOf(object);
  if (!shape || (isKind(object, 'Pod') && isKind(old, 'Pod') && imagesOf(object) === imagesOf(old))) return undefined;

  const enforced = policyOf(labels, 'enforce', review.release);
  const isPod = isKind(object, 'Pod');
  const annotations = labelsAt(object, ...shape.path, 'metadata', 'annotations');
  const violations = isPod ? violationsOf(shape.spec, annotations, enforced) : [];
  if (violations[0]) {
    return refuse(
      'pod-security',
      `${named(party)} enforces the ${code(enforced.level)} Pod Security level: ${describe(violations)}.`,
      violations[0].path,
      party,
    );
  }
  const warned = labels[WARN] === undefined ? enforced : policyOf(labels, 'warn', review.release);
  const warnedViolations = object.metadata.ownerReferences ? [] : violationsOf(shape.spec, annotations, warned);
  if (warnedViolations[0]) {
    const message = `It would break the ${code(warned.level)} Pod Security level of ${named(party)}: ${describe(warnedViolations)}.`;
    review.warnings.push({ reason: 'pod-security', message, path: [...shape.path, ...warnedViolations[0].path] });
  }
  return undefined;
};

function policyOf(labels: Labels, mode: 'enforce' | 'warn', { minor: latest }: Release): LevelVersion {
  const level = LEVELS.find((name) => name === labels[PREFIX + mode]) ?? 'privileged';
  const minor = VERSION.exec(labels[`${PREFIX}${mode}-version`] ?? '')?.[1];
  return { level, minor: Math.min(Number(minor ?? latest), latest) };
}

/** A running pod is checked again only when an image changes. */
function imagesOf({ spec }: Pod): string {
  return containersOf(spec)
    .map(({ container }) => container.image)
    .join();
}

function describe(violations: readonly SecurityViolation[]): string {
  return list(
    violations.map(({ text }) => text),
    'and',
    VIOLATIONS_SHOWN,
  );
}

function checkLabels(namespace: Namespace): Refusal | undefined {
  const errors = Object.entries(namespace.metadata.labels ?? {}).flatMap(([key, value]): FieldError[] => {
    const [, mode, isVersion] = /^pod-security\.kubernetes\.io\/(enforce|audit|warn)(-version)?$/.exec(key) ?? [];
    if (!mode || (isVersion ? VERSION.test(value) : LEVELS.some((level) => level === value))) return [];
    const explanation = `${code(value)} is not ${isVersion ? '`latest` or a version such as `v1.34`' : list(LEVELS.map(code), 'or')}.`;
    return [
      { type: 'Invalid value', field: `metadata.labels[${key}]`, path: ['metadata', 'labels', key], explanation },
    ];
  });
  return errors.length > 0 ? invalidRefusal(namespace, errors) : undefined;
}

/** A stricter `enforce` label evicts no running pod, but their replacements will be refused. */
function warnOfRunningPods({ metadata: { name, labels = {} } }: Namespace, review: Review): void {
  const { old, store, warnings } = review;
  const policy = policyOf(labels, 'enforce', review.release);
  if (!old || policy.level === policyOf(old.metadata.labels ?? {}, 'enforce', review.release).level) return;
  const pods = store
    .list('Pod', name)
    .filter(({ spec, metadata }) => violationsOf(spec, metadata.annotations, policy).length > 0);
  if (pods.length === 0) return;
  const names = list(
    pods.map(({ metadata }) => code(metadata.name)),
    'and',
    3,
  );
  const message = `The ${code(policy.level)} level would refuse ${count(pods.length, 'running pod')}: ${names}. They keep running, but cannot be replaced.`;
  warnings.push({ reason: 'pod-security', message, path: ['metadata', 'labels', POD_SECURITY_LABEL] });
}
