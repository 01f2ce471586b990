import { code, type FieldPath } from '../../../../base';
import { containersOf, type core, type Labels, type PodSpec } from '../../../../kube';
import { APP_ARMOR_ANNOTATION } from '../../kinds/pod-spec/app-armor';

// Models the Pod Security Standards, in k8s.io/pod-security-admission/policy.

export type Level = 'privileged' | 'baseline' | 'restricted';

export interface LevelVersion {
  readonly level: Level;
  /** The standard as of Kubernetes 1.`minor`. */
  readonly minor: number;
}

export interface SecurityViolation {
  readonly text: string;
  /** Relative to the pod or its template. */
  readonly path: FieldPath;
}

interface CheckedPod {
  readonly spec: PodSpec;
  readonly annotations: Labels;
}

/** Yields each violation of one part of the standards, as they were in Kubernetes 1.`minor`. */
type Check = (pod: CheckedPod, minor: number) => Iterable<SecurityViolation>;

const BASELINE_CAPABILITIES = new Set(
  'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT'.split(
    ' ',
  ),
);
const SELINUX_TYPES = ['container_t', 'container_init_t', 'container_kvm_t'];
const RESTRICTED_VOLUMES = new Set(
  'name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret'.split(' '),
);
/** Each with the first version that allows it. */
const SAFE_SYSCTLS = new Map<string, number>([
  ['kernel.shm_rmid_forced', 0],
  ...['ip_local_port_range', 'ip_unprivileged_port_start', 'tcp_syncookies', 'ping_group_range'].map(
    (name) => [`net.ipv4.${name}`, 0] as const,
  ),
  ['net.ipv4.ip_local_reserved_ports', 27],
  ...['keepalive_time', 'fin_timeout', 'keepalive_intvl', 'keepalive_probes'].map(
    (name) => [`net.ipv4.tcp_${name}`, 29] as const,
  ),
  ...['rmem', 'wmem'].map((name) => [`net.ipv4.tcp_${name}`, 32] as const),
  ...['slow_start_after_idle', 'notsent_lowat'].map((name) => [`net.ipv4.tcp_${name}`, 37] as const),
]);

/** A security context, with its path and the name of the pod or container that has it. */
interface ContextAt<Context> {
  readonly who: string;
  readonly context: Context;
  readonly path: FieldPath;
}

function containerContexts(spec: PodSpec): ContextAt<core.ISecurityContext>[] {
  return containersOf(spec).map(({ container, path }) => ({
    who: `container ${code(container.name)}`,
    context: container.securityContext ?? {},
    path: ['spec', ...path, 'securityContext'],
  }));
}

function allContexts(spec: PodSpec): ContextAt<core.ISecurityContext | core.IPodSecurityContext>[] {
  return [
    { who: 'the pod', context: spec.securityContext ?? {}, path: ['spec', 'securityContext'] },
    ...containerContexts(spec),
  ];
}

function mustNot({ who, path }: ContextAt<unknown>, what: string, ...field: FieldPath): SecurityViolation {
  return { text: `${who} must not ${what}`, path: [...path, ...field] };
}

function mustSet({ who, path }: ContextAt<unknown>, what: string, ...field: FieldPath): SecurityViolation {
  return { text: `${who} must set ${what}`, path: [...path, ...field] };
}

function* hostAccess({ spec }: CheckedPod, minor: number): Iterable<SecurityViolation> {
  for (const field of ['hostNetwork', 'hostPID', 'hostIPC'] as const) {
    if (spec[field]) yield { text: `the pod must not set ${code(field)}`, path: ['spec', field] };
  }
  for (const [i, { name, hostPath }] of (spec.volumes ?? []).entries()) {
    if (hostPath)
      yield { text: `volume ${code(name)} must not be a \`hostPath\``, path: ['spec', 'volumes', i, 'hostPath'] };
  }
  for (const { container, path } of containersOf(spec)) {
    const at = { who: `container ${code(container.name)}`, context: container, path: ['spec', ...path] };
    const port = container.ports?.findIndex(({ hostPort }) => hostPort) ?? -1;
    if (port >= 0) yield mustNot(at, 'use a `hostPort`', 'ports', port, 'hostPort');
    const { livenessProbe, readinessProbe, startupProbe, lifecycle } = container;
    const handlers = [livenessProbe, readinessProbe, startupProbe, lifecycle?.postStart, lifecycle?.preStop];
    if (minor >= 34 && handlers.some((handler) => handler?.httpGet?.host ?? handler?.tcpSocket?.host))
      yield mustNot(at, 'set `host` in a probe or hook');
  }
}

function* privileges({ spec }: CheckedPod): Iterable<SecurityViolation> {
  for (const at of containerContexts(spec)) {
    const { privileged, capabilities } = at.context;
    if (privileged) yield mustNot(at, 'be `privileged`', 'privileged');
    const added = capabilities?.add?.find((name) => !BASELINE_CAPABILITIES.has(name));
    if (added) yield mustNot(at, `add the capability ${code(added)}`, 'capabilities', 'add');
  }
}

function* defaultProcMount({ spec }: CheckedPod): Iterable<SecurityViolation> {
  for (const at of containerContexts(spec))
    if ((at.context.procMount ?? 'Default') !== 'Default') yield mustNot(at, 'set `procMount`', 'procMount');
}

/** From 1.35, some checks spare a pod that has a user namespace of its own, whose root is not the node's. */
function unlessInUserNamespace(check: Check): Check {
  return (pod, minor) => (minor >= 35 && pod.spec.hostUsers === false ? [] : check(pod, minor));
}

function* confinement({ spec, annotations }: CheckedPod, minor: number): Iterable<SecurityViolation> {
  for (const at of allContexts(spec)) {
    const { windowsOptions, appArmorProfile, seccompProfile, seLinuxOptions: { type, user, role } = {} } = at.context;
    if (windowsOptions?.hostProcess) yield mustNot(at, 'be a `hostProcess`', 'windowsOptions', 'hostProcess');
    if (appArmorProfile?.type === 'Unconfined') yield mustNot(at, 'turn AppArmor off', 'appArmorProfile', 'type');
    if (seccompProfile?.type === 'Unconfined' && minor >= 19)
      yield mustNot(at, 'turn seccomp off', 'seccompProfile', 'type');
    if (user ?? role ?? (type && !SELINUX_TYPES.includes(type) && (type !== 'container_engine_t' || minor < 31)))
      yield mustNot(at, 'choose its SELinux user, role or type', 'seLinuxOptions');
  }
  for (const [key, value] of Object.entries(annotations)) {
    if (key.startsWith(APP_ARMOR_ANNOTATION) && !/^(runtime\/default$|localhost\/|$)/.test(value)) {
      yield { text: 'the pod must not turn AppArmor off', path: ['metadata', 'annotations', key] };
    }
  }
  for (const [i, { name }] of (spec.securityContext?.sysctls ?? []).entries()) {
    if ((SAFE_SYSCTLS.get(name) ?? Infinity) > minor)
      yield { text: `the pod must not set the sysctl ${code(name)}`, path: ['spec', 'securityContext', 'sysctls', i] };
  }
}

function* volumeTypes({ spec }: CheckedPod): Iterable<SecurityViolation> {
  for (const [i, volume] of (spec.volumes ?? []).entries()) {
    const type = Object.keys(volume).find((key) => !RESTRICTED_VOLUMES.has(key) && key !== 'hostPath');
    if (type)
      yield {
        text: `volume ${code(volume.name)} must not be of type ${code(type)}`,
        path: ['spec', 'volumes', i, type],
      };
  }
}

function* nonRoot({ spec }: CheckedPod, minor: number): Iterable<SecurityViolation> {
  for (const at of allContexts(spec)) {
    if (at.context.runAsUser === 0 && minor >= 23) yield mustNot(at, 'run as user 0', 'runAsUser');
    if (at.context.runAsNonRoot === false) yield mustSet(at, '`runAsNonRoot: true`', 'runAsNonRoot');
  }
  for (const at of spec.securityContext?.runAsNonRoot === undefined ? containerContexts(spec) : []) {
    if (at.context.runAsNonRoot === undefined) yield mustSet(at, '`runAsNonRoot: true`');
  }
}

function* linuxHardening({ spec }: CheckedPod, minor: number): Iterable<SecurityViolation> {
  if (spec.os?.name === 'windows' && minor >= 25) return;
  for (const at of containerContexts(spec)) {
    const {
      allowPrivilegeEscalation,
      seccompProfile = spec.securityContext?.seccompProfile,
      capabilities: { add = [], drop = [] } = {},
    } = at.context;
    if (allowPrivilegeEscalation !== false && minor >= 8)
      yield mustSet(at, '`allowPrivilegeEscalation: false`', 'allowPrivilegeEscalation');
    if (!seccompProfile && minor >= 19) yield mustSet(at, 'a `seccompProfile`');
    if (minor < 22) continue;
    if (!drop.includes('ALL')) yield mustSet(at, '`capabilities.drop: [ALL]`', 'capabilities');
    const added = add.find((name) => name !== 'NET_BIND_SERVICE' && BASELINE_CAPABILITIES.has(name));
    if (added) yield mustNot(at, `add the capability ${code(added)}`, 'capabilities', 'add');
  }
}

const BASELINE: readonly Check[] = [hostAccess, privileges, confinement];
const CHECKS: Record<Level, readonly Check[]> = {
  privileged: [],
  baseline: [...BASELINE, unlessInUserNamespace(defaultProcMount)],
  restricted: [...BASELINE, defaultProcMount, volumeTypes, unlessInUserNamespace(nonRoot), linuxHardening],
};

export function violationsOf(
  spec: PodSpec,
  annotations: Labels | undefined,
  { level, minor }: LevelVersion,
): SecurityViolation[] {
  return CHECKS[level].flatMap((check) => [...check({ spec, annotations: annotations ?? {} }, minor)]);
}
