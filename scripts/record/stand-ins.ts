import {
  behaviourOf,
  DEFAULT_STARTS_MS,
  DEFAULT_STOPS_MS,
  type Behaviour,
  type ImageRule,
} from '../../src/cluster/behaviour';
import { PROVISIONER } from '../../src/cluster/seed';
import { isDeleting, isKind } from '../../src/kube/object';
import { containersOf, isFinished } from '../../src/kube/pod';
import { timestamp } from '../../src/kube/time';
import type { core, KubeObject, PersistentVolumeClaim, Pod, Service } from '../../src/kube/types';
import type { ControlPlane, Served } from './control-plane';

const JOB_RUNS_MS = 500;
const RESTARTS_MAX = 7;

const now = (): string => timestamp(Date.now());
const exited = (exitCode: number): core.IContainerState => ({ terminated: { exitCode, finishedAt: now() } });
const isInJob = (pod: Pod): boolean => pod.metadata.ownerReferences?.some(({ kind }) => kind === 'Job') ?? false;

interface PodReport {
  readonly phase: string;
  readonly state: core.IContainerState;
  readonly ready?: boolean;
  readonly restartCount?: number;
}

/**
 * What a control plane lacks without machines: kubelets, a volume provisioner and a load balancer. These kubelets
 * follow `assume` lines only: they run no probes and resolve no configuration.
 */
export class StandIns {
  rules: readonly ImageRule[] = [];
  /** Timers and requests under way: the cluster is not at rest while there are any. */
  busy = 0;
  readonly #begun = new Set<string>();
  #addresses = 0;

  constructor(private readonly plane: ControlPlane) {
    plane.listeners.add(({ type, object }) => {
      if (type === 'DELETED') return;
      if (isKind(object, 'Pod') && object.spec.nodeName) this.#tend(object);
      if (isKind(object, 'PersistentVolumeClaim')) this.#provision(object);
      if (isKind(object, 'Service')) this.#balance(object);
    });
  }

  /** A rule that matches one image holds for the whole pod. */
  #tend(pod: Pod): void {
    const images = containersOf(pod.spec).map(({ container }) => container.image ?? '');
    const behaviours = this.rules.flatMap((rule) => images.map((image) => behaviourOf([rule], image)));
    const behaviour: Behaviour = Object.assign({}, isInJob(pod) && { runsMs: JOB_RUNS_MS }, ...behaviours);
    if (isDeleting(pod)) this.#stop(pod, behaviour);
    else if (!isFinished(pod)) this.#run(pod, images.join(), behaviour);
  }

  #run(
    pod: Pod,
    images: string,
    { startsMs = DEFAULT_STARTS_MS, runsMs, exitCode = 0, fails = 'none' }: Behaviour,
  ): void {
    const later = (task: string, delayMs: number, report: () => PodReport): void =>
      this.#once(pod, task, delayMs, async ({ url, object }) => isDeleting(object) || this.#report(pod, url, report()));
    if (fails === 'pull')
      return later(`pull ${images}`, 100, () => ({
        phase: 'Pending',
        state: { waiting: { reason: 'ImagePullBackOff' } },
      }));
    const { restartPolicy } = pod.spec;
    const exits = fails === 'crash' || runsMs !== undefined;
    const ready = fails === 'none' && !(exits && restartPolicy === 'Always');
    later(`start ${images}`, startsMs, () => ({ phase: 'Running', ready, state: { running: { startedAt: now() } } }));
    const restarts = pod.status?.containerStatuses?.[0]?.restartCount ?? 0;
    if (!exits || pod.status?.phase !== 'Running' || restartPolicy === 'Always' || restarts > RESTARTS_MAX) return;
    const code = fails === 'crash' ? 1 : exitCode;
    later(`exit ${restarts}`, runsMs ?? JOB_RUNS_MS, () =>
      code && restartPolicy === 'OnFailure'
        ? { phase: 'Running', state: { waiting: { reason: 'CrashLoopBackOff' } }, restartCount: restarts + 1 }
        : { phase: code ? 'Failed' : 'Succeeded', state: exited(code) },
    );
  }

  #stop(pod: Pod, { stopsMs = DEFAULT_STOPS_MS }: Behaviour): void {
    const { uid, deletionGracePeriodSeconds = 0 } = pod.metadata;
    const isIdle = isFinished(pod) || pod.status?.phase === 'Pending';
    this.#once(pod, 'stop', isIdle ? 0 : Math.min(stopsMs, 1000 * deletionGracePeriodSeconds), async ({ url }) => {
      const end = isInJob(pod) ? { phase: 'Failed', state: exited(143) } : { phase: 'Succeeded', state: exited(0) };
      if (!isFinished(pod)) await this.#report(pod, url, end);
      await this.plane.send('DELETE', url, { gracePeriodSeconds: 0, preconditions: { uid } });
    });
  }

  #report(pod: Pod, url: string, { phase, state, ready = false, restartCount = 0 }: PodReport): Promise<unknown> {
    const ordinal = ++this.#addresses;
    const ip = pod.status?.podIP ?? `10.244.${(ordinal >> 7) & 255}.${(ordinal & 127) + 1}`;
    const status = {
      phase,
      startTime: pod.status?.startTime ?? now(),
      podIP: ip,
      podIPs: [{ ip }],
      conditions: ['Ready', 'ContainersReady'].map((type) => ({
        type,
        status: ready ? 'True' : 'False',
        lastTransitionTime: now(),
      })),
      containerStatuses: pod.spec.containers.map(({ name, image }) => ({
        name,
        image,
        imageID: '',
        ready,
        restartCount,
        state,
      })),
    };
    return this.plane.send('PATCH', `${url}/status`, { metadata: { uid: pod.metadata.uid }, status });
  }

  #provision(claim: PersistentVolumeClaim): void {
    const { name, namespace, uid, annotations } = claim.metadata;
    const { volumeName, accessModes, storageClassName, volumeMode, resources } = claim.spec;
    if (volumeName || annotations?.['volume.kubernetes.io/storage-provisioner'] !== PROVISIONER) return;
    this.#once(claim, 'provision', 0, () =>
      this.plane.send('POST', '/api/v1/persistentvolumes', {
        metadata: { name: `pvc-${uid}`, annotations: { 'pv.kubernetes.io/provisioned-by': PROVISIONER } },
        spec: {
          accessModes,
          storageClassName,
          volumeMode,
          capacity: resources?.requests,
          claimRef: { name, namespace, uid },
          hostPath: { path: '/unused' },
        },
      }),
    );
  }

  #balance(service: Service): void {
    if (service.spec.type !== 'LoadBalancer' || service.status?.loadBalancer?.ingress) return;
    const status = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } };
    this.#once(service, `balance ${service.metadata.resourceVersion}`, 200, ({ url }) =>
      this.plane.send('PATCH', `${url}/status`, { status }),
    );
  }

  /** Acts after a delay, unless the object is gone by then or the task was begun before. */
  #once(
    { metadata: { uid } }: KubeObject,
    task: string,
    delayMs: number,
    act: (live: Served) => Promise<unknown>,
  ): void {
    if (this.#begun.has(`${uid} ${task}`)) return;
    this.#begun.add(`${uid} ${task}`);
    this.busy++;
    const dueMs = Date.now() + delayMs;
    const poll = async (): Promise<void> => {
      const live = this.plane.objects.get(uid);
      if (live && Date.now() < dueMs) return void setTimeout(poll, Math.min(500, dueMs - Date.now()));
      if (live) await act(live);
      this.busy--;
    };
    void poll();
  }
}
