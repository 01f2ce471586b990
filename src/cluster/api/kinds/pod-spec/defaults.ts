import type { core, Draft } from '../../../../kube';
import type { Container, PodSpec, Template, Volume } from '../drafts';
import { defaultClaimSpec } from '../persistent-volume-claim';
import { roundUp, roundUpResources } from '../shared/quantities';
import { defaultSharedSources } from '../shared/volume-sources';

// The defaults of a pod and of a pod template alike. Models pkg/apis/core/v1/defaults.go.

export function defaultTemplate(template: Template): void {
  template.metadata ??= {};
  defaultPodSpec((template.spec ??= {}));
}

export function defaultPodSpec(spec: PodSpec): void {
  spec.dnsPolicy ??= 'ClusterFirst';
  spec.restartPolicy ??= 'Always';
  spec.schedulerName ??= 'default-scheduler';
  spec.securityContext ??= {};
  spec.terminationGracePeriodSeconds ??= 30;
  mirrorServiceAccount(spec);
  spec.initContainers?.forEach(defaultContainer);
  spec.containers?.forEach(defaultContainer);
  spec.ephemeralContainers?.forEach(defaultContainer);
  spec.volumes?.forEach(defaultVolume);
  roundUp(spec.overhead);
  roundUpResources(spec.resources);
}

/** `serviceAccount` is the old name of `serviceAccountName`, and both are served. */
export function mirrorServiceAccount(spec: PodSpec): void {
  const name = spec.serviceAccountName ?? spec.serviceAccount;
  if (name !== undefined) spec.serviceAccount = spec.serviceAccountName = name;
}

function defaultContainer(container: Container): void {
  const { image = '', ports = [], env = [], lifecycle } = container;
  container.imagePullPolicy ??= meansLatest(image) ? 'Always' : 'IfNotPresent';
  container.terminationMessagePath ??= '/dev/termination-log';
  container.terminationMessagePolicy ??= 'File';
  roundUpResources((container.resources ??= {}));
  for (const port of ports) port.protocol ??= 'TCP';
  for (const { valueFrom } of env) if (valueFrom) defaultDownwardSource(valueFrom);
  defaultProbe(container.livenessProbe);
  defaultProbe(container.readinessProbe);
  defaultProbe(container.startupProbe);
  defaultHttpGet(lifecycle?.postStart?.httpGet);
  defaultHttpGet(lifecycle?.preStop?.httpGet);
}

const REGISTRY = /^(?:[a-z\d](?:[a-z\d.-]*[a-z\d])?|\[[a-f\d:]+\])(?::\d+)?$/i;
const PATH_COMPONENT = /^[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*$/;
const LATEST = /^([^@]+?)(?::latest(?:@sha256:[a-f\d]{64})?)?$/;
const NAME_LENGTH_MAX = 255 - 'library/'.length;

/** A well-formed reference with the tag `latest`, or with neither tag nor digest. */
function meansLatest(image: string): boolean {
  const name = LATEST.exec(image)?.[1] ?? '';
  const parts = name.length <= NAME_LENGTH_MAX ? name.split('/') : undefined;
  return (
    parts?.every((part, i) => PATH_COMPONENT.test(part) || (i === 0 && parts.length > 1 && REGISTRY.test(part))) ??
    false
  );
}

function defaultProbe(probe: Draft<core.IProbe> | undefined): void {
  if (!probe) return;
  probe.timeoutSeconds ??= 1;
  probe.periodSeconds ??= 10;
  probe.successThreshold ??= 1;
  probe.failureThreshold ??= 3;
  if (probe.grpc) probe.grpc.service ??= '';
  defaultHttpGet(probe.httpGet);
}

function defaultHttpGet(action: Draft<core.IHTTPGetAction> | undefined): void {
  if (!action) return;
  action.path ??= '/';
  action.scheme ??= 'HTTP';
}

const FILE_MODE = 0o644;

function defaultVolume(volume: Volume): void {
  if (Object.keys(volume).every((key) => key === 'name')) volume.emptyDir = {};
  const { configMap, secret, downwardAPI, projected, ephemeral } = volume;
  for (const source of [configMap, secret, downwardAPI, projected]) if (source) source.defaultMode ??= FILE_MODE;
  downwardAPI?.items?.forEach(defaultDownwardSource);
  for (const source of projected?.sources ?? []) {
    source.downwardAPI?.items?.forEach(defaultDownwardSource);
    if (source.serviceAccountToken) source.serviceAccountToken.expirationSeconds ??= 3600;
  }
  if (ephemeral?.volumeClaimTemplate) defaultClaimSpec((ephemeral.volumeClaimTemplate.spec ??= {}));
  if (volume.image) volume.image.pullPolicy ??= meansLatest(volume.image.reference ?? '') ? 'Always' : 'IfNotPresent';
  defaultSharedSources(volume);
}

function defaultDownwardSource({ fieldRef, resourceFieldRef }: Draft<core.IEnvVarSource>): void {
  if (fieldRef) fieldRef.apiVersion ??= 'v1';
  if (resourceFieldRef) resourceFieldRef.divisor ??= '0';
}
