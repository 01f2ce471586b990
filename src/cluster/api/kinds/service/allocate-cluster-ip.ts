import { code, deepEqual, type FieldPath, named } from '../../../../base';
import { type FieldError, hash32, type Service } from '../../../../kube';
import { index } from '../../../store/indexes';
import type { Objects } from '../../../store/store';
import type { Review } from '../../admission/plugin';
import { fieldError } from '../../refusals';
import { Field } from '../../validation/field';
import { type DraftOf, isEmpty } from '../drafts';
import type { ServiceSpec } from './spec';
import { validateAddresses } from './validation';

// Models pkg/registry/core/service/storage/alloc.go.

const servicesByAddress = index(
  'Service',
  ({ spec }) => spec.clusterIP,
  (address) => (address ? [address] : []),
);

/** The lowest 256 addresses of 10.96.0.0/16 are kept for Services that set their own `clusterIP`. */
const FIRST_DYNAMIC = 257;
const DYNAMIC_COUNT = 0xffff - FIRST_DYNAMIC;

export function allocateClusterIp(spec: ServiceSpec, old: Service['spec'] | undefined, review: Review): FieldError[] {
  if (old && old.type !== 'ExternalName' && spec.type !== 'ExternalName') {
    spec.clusterIP ??= old.clusterIP;
    spec.clusterIPs ??= old.clusterIPs;
  }
  const followsSingular = old
    ? spec.clusterIP !== old.clusterIP && deepEqual(spec.clusterIPs, old.clusterIPs)
    : !spec.clusterIPs;
  if (followsSingular) spec.clusterIPs = spec.clusterIP === undefined ? undefined : [spec.clusterIP];
  if (spec.type === 'ExternalName') return [];

  const errors = setsIpFields(spec) ? addressErrorsOf(spec) : [];
  if (errors.length > 0) return errors;
  const error = chooseFamilies(spec, old, review) ?? (old?.clusterIP ? undefined : chooseAddress(spec, review));
  return error ? [error] : [];
}

function setsIpFields({ clusterIPs, ipFamilies, ipFamilyPolicy }: ServiceSpec): boolean {
  return (clusterIPs ?? ipFamilies ?? ipFamilyPolicy) !== undefined;
}

/** Allocation comes before validation, so it first checks the fields that it reads. */
function addressErrorsOf(spec: ServiceSpec): FieldError[] {
  const at = Field.root<DraftOf<'Service'>>({ spec });
  validateAddresses(at.to('spec'), spec);
  return at.errors;
}

function chooseFamilies(
  spec: ServiceSpec,
  old: Service['spec'] | undefined,
  { knowledge }: Review,
): FieldError | undefined {
  // Nothing is allocated for a headless Service without a selector, so it may have any family.
  const isHeadlessWithoutSelector = spec.clusterIP === 'None' && isEmpty(spec.selector);
  const policy = (spec.ipFamilyPolicy ??=
    old?.ipFamilyPolicy ?? (isHeadlessWithoutSelector ? 'RequireDualStack' : 'SingleStack'));
  const families = (spec.ipFamilies ??= []);
  if (policy === 'SingleStack') {
    for (const field of ['clusterIPs', 'ipFamilies'] as const) {
      if (spec[field]?.length !== 2) continue;
      if (!deepEqual(spec[field], old?.[field]))
        return invalid(['ipFamilyPolicy'], `Two ${code(field)} need \`PreferDualStack\` or \`RequireDualStack\`.`);
      spec[field].pop();
    }
  }
  for (const [i, address] of (spec.clusterIPs ?? []).entries()) {
    if (address !== 'None') families[i] ??= address.includes(':') ? 'IPv6' : 'IPv4';
  }
  if (families.length === 0) families.push('IPv4');
  // An unknown cluster may be dual-stack.
  if (!isHeadlessWithoutSelector && knowledge.exact) {
    if (policy === 'RequireDualStack') return invalid(['ipFamilyPolicy'], 'This cluster has IPv4 only.');
    if (families.includes('IPv6'))
      return invalid(['ipFamilies', families.indexOf('IPv6')], 'This cluster has IPv4 only.');
  }
  const isDual = policy === 'RequireDualStack' || (isHeadlessWithoutSelector && policy !== 'SingleStack');
  if (isDual && families.length === 1) families.push(families[0] === 'IPv4' ? 'IPv6' : 'IPv4');
  return undefined;
}

function chooseAddress(spec: ServiceSpec, { object, store, knowledge }: Review): FieldError | undefined {
  const { clusterIP } = spec;
  if (clusterIP === 'None') return undefined;
  if (clusterIP !== undefined) {
    const [holder] = servicesByAddress.get(store, clusterIP);
    if (holder) return unavailable(`${code(clusterIP)} already belongs to ${named(holder)}.`);
    const isInRange = clusterIP.startsWith('10.96.') && !['10.96.0.0', '10.96.255.255'].includes(clusterIP);
    return isInRange || !knowledge.exact
      ? undefined
      : unavailable(`${code(clusterIP)} is outside the Service range, 10.96.0.0/16.`);
  }
  const address = freeAddress(store, object.metadata.uid, spec.ipFamilies?.[0]);
  if (address === undefined) return unavailable('Every Service address is taken.');
  spec.clusterIP = address;
  spec.clusterIPs = [address];
  return undefined;
}

function freeAddress(store: Objects, uid: string, family: string | undefined): string | undefined {
  const start = hash32(uid);
  for (let i = 0; i < DYNAMIC_COUNT; i++) {
    const host = FIRST_DYNAMIC + ((start + i) % DYNAMIC_COUNT);
    const address = family === 'IPv6' ? `fd00:10:96::${host.toString(16)}` : `10.96.${host >> 8}.${host & 255}`;
    if (servicesByAddress.size(store, address) === 0) return address;
  }
  return undefined;
}

/** Whether a Service that another cluster accepted would be allocated the same cluster IP here, and no node port. */
export function getsSameAddress(store: Objects, { metadata, spec }: Service): boolean {
  const isPlain = spec.type === 'ClusterIP' && spec.ipFamilyPolicy === 'SingleStack';
  return isPlain && spec.clusterIP === freeAddress(store, metadata.uid, 'IPv4');
}

function invalid(field: FieldPath, explanation: string): FieldError {
  return fieldError('Invalid value', ['spec', ...field], explanation);
}

function unavailable(explanation: string): FieldError {
  return { ...invalid(['clusterIPs'], explanation), path: ['spec', 'clusterIP'] };
}
