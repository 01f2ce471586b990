import { code, firstOfEach, named } from '../../base';
import { objectKey, refOf, within } from '../../kube';
import { usesClusterDns } from '../../network';
import { callsFrom, isToItself, ownConnectionsIn } from '../connections/connections';
import { mentionsIn } from '../connections/mentions';
import { isAtHand, missingHostOf } from '../connections/missing-hosts';
import { addressOf, placeOfCall, redial } from '../connections/places';
import { tenantElsewhere } from '../connections/tenants';
import { sceneOf } from '../connections/worlds';
import { setting } from '../fixes/proposals';
import type { Trial } from '../trial';
import { type Report, rule } from './rule';

export const hostUnresolved = rule('host-unresolved', 'install', function* (trial) {
  const calls = trial.sources.written.flatMap((from) => callsFrom(sceneOf(trial), from));
  for (const call of calls.filter(({ setting: { holder } }) => trial.outcomeOf(holder))) {
    const missing = missingHostOf(trial, call);
    if (!missing) continue;
    const { text, service, meant } = missing;
    const { holder, path } = call.setting;
    yield {
      at: placeOfCall(trial, call),
      about: `${holder.metadata.uid} ${path.join()} ${call.host}`,
      effect: 'harms',
      message: `${named(call.from.object)} dials ${addressOf(call)}, which does not resolve. ${text}`,
      related: service && [trial.party(service)],
      proposals: meant === undefined ? [] : redial(trial, call, call.host, meant),
    };
  }
  yield* withoutClusterDns(trial);
  if (trial.input.delivery.deployer) yield* inWrongNamespaces(trial);
});

/** Only the files of a Flux or Argo CD cluster say where its charts and operators run. */
function* inWrongNamespaces(trial: Trial): Iterable<Report> {
  const { elsewhere, followed = [] } = trial.input;
  for (const mention of trial.objects.flatMap(mentionsIn)) {
    const {
      host,
      service,
      setting: { holder, path },
    } = mention;
    // What a deployer hands on is judged where it lands, if that is played.
    if (followed.includes(objectKey(refOf(holder))) || isAtHand(trial, service)) continue;
    const tenant = tenantElsewhere(elsewhere(), service);
    if (!tenant) continue;
    const meant = host.replace(`.${service.namespace}.svc`, `.${tenant.namespace}.svc`);
    yield {
      at: placeOfCall(trial, mention),
      about: `${holder.metadata.uid} ${path.join()} ${host}`,
      effect: 'harms',
      message: `${addressOf(mention)} likely does not resolve: the files put ${named(tenant.ref)} in namespace ${code(tenant.namespace)}, and nothing of that name in ${code(service.namespace)}.`,
      related: [{ at: within(tenant.manifest.origin, 'metadata', 'name'), message: named(tenant.ref) }],
      proposals: redial(trial, mention, host, meant),
    };
  }
}

function* withoutClusterDns(trial: Trial): Iterable<Report> {
  const unheard = ownConnectionsIn(trial).filter((connection) => {
    const {
      from,
      isCertain,
      setting: { isInBulk },
    } = connection.call;
    const hasOwnResolver = from.spec.dnsPolicy === 'None' || from.spec.dnsConfig?.nameservers !== undefined;
    return !usesClusterDns(from) && !hasOwnResolver && isCertain && !isInBulk && !isToItself(connection);
  });
  for (const { call } of firstOfEach(unheard, ({ call: { from } }) => from)) {
    const { object, path, spec } = call.from;
    const at = (field: string): Report['at'] => trial.at(object, ...path, 'spec', field);
    const meant = spec.hostNetwork ? 'ClusterFirstWithHostNet' : 'ClusterFirst';
    const cause = spec.dnsPolicy === 'Default' ? '`dnsPolicy: Default`' : '`hostNetwork`';
    yield {
      at: at(spec.dnsPolicy === 'Default' ? 'dnsPolicy' : 'hostNetwork'),
      effect: 'harms',
      message: `${named(object)} cannot look up ${addressOf(call)}: with ${cause} it asks its node's DNS, which knows no Service.`,
      related: [{ at: placeOfCall(trial, call), message: 'It dials it here' }],
      proposals: setting(`Set dnsPolicy to ${meant}`, at('dnsPolicy'), meant),
    };
  }
}
