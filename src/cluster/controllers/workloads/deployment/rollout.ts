import { own } from '../../../../base';
import {
  type Deployment,
  type Labels,
  type ReplicaSet,
  REVISION_ANNOTATION,
  type RolloutBounds,
  rolloutBoundsOf,
  withEntry,
} from '../../../../kube';
import type { Api } from '../../../api/controller-api';
import { OwnedSets, type SetMarks } from '../revisions/owned-sets';
import { isSameTemplate, TEMPLATE_HASH_LABEL } from '../template';

export const DESIRED_ANNOTATION = 'deployment.kubernetes.io/desired-replicas';
export const MAX_ANNOTATION = 'deployment.kubernetes.io/max-replicas';

const MARKS: SetMarks = {
  hashLabel: TEMPLATE_HASH_LABEL,
  revision: REVISION_ANNOTATION,
  history: 'deployment.kubernetes.io/revision-history',
  desired: DESIRED_ANNOTATION,
  uncopied: [MAX_ANNOTATION, 'deprecated.deployment.rollback.to'],
};

export const annotatedNumber = (set: ReplicaSet, annotation: string): number =>
  Number(own(set.metadata.annotations, annotation));

/** A Deployment and its ReplicaSets during one reconcile. */
export class Rollout extends OwnedSets<Deployment> {
  readonly marks = MARKS;
  readonly bounds: RolloutBounds;

  constructor(
    api: Api,
    readonly deployment: Deployment,
  ) {
    super(api, deployment, (sets) => sets.find((set) => isSameTemplate(set.spec.template, deployment.spec.template)));
    this.bounds = rolloutBoundsOf(deployment);
  }

  override withReplicasAnnotations(annotations: Labels | undefined): Labels {
    return withEntry(super.withReplicasAnnotations(annotations), MAX_ANNOTATION, String(this.sizeMax));
  }
}
