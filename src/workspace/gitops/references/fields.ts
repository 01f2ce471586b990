// The fields by which Flux's and Argo CD's objects name other objects.
import { type FieldPath, memoize } from '../../../base';
import {
  ADD_ON_KINDS,
  APPLICATION,
  APPLICATION_SET,
  ARTIFACT_GENERATOR,
  asNamed,
  HELM_RELEASE,
  KUSTOMIZATION,
  sourceKind,
} from '../../../kube';
import { type SentObject, UNFILLED } from '../deployer';

const USES = ['dependency', 'source', 'chart', 'settings', 'project'] as const;

/** What the named object is needed for. These are the uses without which nothing is deployed. */
export type Use = (typeof USES)[number];

export type FullRef = SentObject['ref'];

export interface Reference {
  readonly holder: SentObject;
  readonly use: Use;
  /** The field that holds the name. `kind` and `namespace` are beside it. */
  readonly path: FieldPath;
  /** A project has no namespace here, since it is sought in Argo CD's own. */
  readonly ref: FullRef;
  /** The kinds that the field can name. */
  readonly kinds: readonly string[];
  readonly isOptional: boolean;
}

export const HOLDER_KINDS: readonly string[] = [
  KUSTOMIZATION,
  HELM_RELEASE,
  sourceKind('HelmChart'),
  ARTIFACT_GENERATOR,
  APPLICATION,
  APPLICATION_SET,
];

export const referencesOf = memoize((holder: SentObject): Reference[] => {
  const all = ADD_ON_KINDS.get(holder.ref.kind)?.references?.(asNamed(holder.body, holder.ref.namespace)) ?? [];
  return all.flatMap(({ ref: { kind, name, namespace: given = '' }, path, kinds = [kind], optional, ...rest }) => {
    const use = USES.find((each) => each === rest.use);
    const namespace = use === 'project' ? '' : given;
    if (!use || !kinds.includes(kind) || name === '' || UNFILLED.test(name + namespace)) return [];
    return { holder, use, path, ref: { kind, namespace, name }, kinds, isOptional: optional };
  });
});
