// A way in to pods for a caller that is in no pod template: a load balancer, a proxy, the API server or Prometheus.

import type { FieldPath } from '../../base';
import type { core, KubeObject, LabelSelector, ObjectRef, Reference, Service } from '../../kube';
import type { Leg } from '../connection';
import type { Answer, Pods, World } from '../world';
import type { WayType } from './kinds';

export interface InboundWorld extends World {
  servicesMatching(namespace: string, selector: LabelSelector): readonly Service[];
}

/** One field of an object. */
export interface ObjectField {
  readonly object: KubeObject;
  readonly path: FieldPath;
}

export interface Way {
  readonly type: WayType;
  /** The Ingress, route, webhook configuration or monitor. The paths of its parts lead into it. */
  readonly holder: KubeObject;
  readonly hostnames: readonly string[];
  /** Only routes have any. */
  readonly attachments: readonly Attachment[];
  readonly backends: readonly Backend[];
  /** The pods that do the calling, if they are known. */
  readonly caller?: Pods;
  /** Yes if it attaches somewhere and any backend is reached. */
  readonly answer: Answer;
}

/** A Gateway's listener, or a server of Istio's Gateway. */
export interface Listener extends ObjectField {
  readonly name: string;
  readonly port: number | undefined;
  readonly protocol: string;
  /** With none, the listener takes any host. */
  readonly hostnames: readonly string[];
}

/** In the order in which a listener is tried. */
export type Obstacle = 'section' | 'port' | 'kind' | 'namespace' | 'hostname';

/** What one parent makes of a route. */
export interface Attachment {
  readonly reference: Reference;
  /** Undefined if it is not known. */
  readonly parent?: KubeObject;
  /** The parent is not among the cluster's objects, but may be in force. */
  readonly isPresumed?: boolean;
  readonly answer: Answer;
  /** Those that take the route or may. After a no, those that came closest. */
  readonly listeners: readonly Listener[];
  readonly obstacle?: Obstacle;
  /** Why the answer is unknown for a known parent, as a clause. */
  readonly doubt?: string;
}

export interface Backend {
  /** The field that names or selects it. */
  readonly path: FieldPath;
  /** A Service, or what a PodMonitor selects. */
  readonly ref: ObjectRef;
  readonly port?: Reference['port'];
  /** Undefined if it is not known. */
  readonly service?: Service;
  readonly servicePort?: core.IServicePort;
  /** The ReferenceGrant that lets a route into another namespace, or the entry of a DestinationRule's subset. */
  readonly via?: ObjectField;
  /** What it lacks, so that it ends before the pods. */
  readonly lack?: 'port' | 'grant' | 'subset';
  readonly legs: readonly Leg[];
  readonly answer: Answer;
}
