// What is to be said of a set because of the others in its cluster.
import { causesAmong, type Simulation } from '../../analysis';
import { code, list, named } from '../../base';
import { APPLICATION, type ObjectRef, refOf } from '../../kube';
import type { Diagnostic } from '../findings/diagnostic';
import { applyPolicy } from '../findings/policy';
import type { SentObject } from '../gitops/deployer';
import { awaitsHealthOf } from '../gitops/waits';
import type { View } from '../io/view';
import type { SetResult } from '../set-result';
import { contestsOf } from './contests';
import { deadlocksOf, IF_WAVES_WAIT } from './deadlocks';
import type { DeployOrder } from './deploy-order';
import { HEALTH_CHECK_RULE, missedHealthChecksOf } from './health-checks';
import { missingNamespacesOf } from './namespaces';
import type { Siblings } from './siblings';

const NAMES_SHOWN = 3;

export function withSiblings(result: SetResult, siblings: Siblings, files: View): SetResult {
  const { set, simulation, diagnostics } = result;
  const { deployer } = set;
  const view = siblings.viewOf(set);
  if (!simulation || !deployer || !view || set.removal) return result;
  const { current } = simulation;
  const member = view.group.find(set.id);
  const isThere = (ref: ObjectRef): boolean => !!current.store.find(ref) || current.cluster.knowledge.isDeclared(ref);
  const isHealthCheck = ({ rule }: Diagnostic): boolean => rule === HEALTH_CHECK_RULE;
  // Another finding on a namespace says more, such as where the object is.
  const isKnown = (name: string): boolean =>
    diagnostics.some(({ message }) => message.includes(`amespace ${code(name)}`)) ||
    current.knowsAll('Namespace') ||
    current.cluster.knowledge.isDeclared({ kind: 'Namespace', name }) ||
    // Flux applies nothing by hand but itself, so a Namespace that only lies in some file is not there.
    (deployer.ref.kind === APPLICATION && !!current.find({ kind: 'Namespace', name })) ||
    siblings.isCreatedBeside(view, name);
  const found = [
    ...(member ? missingNamespacesOf(view, member, isKnown) : []),
    ...(member ? [...contestsOf(view, member), ...deadlocksOf(view, member, simulation)] : []),
    ...(diagnostics.some(isHealthCheck) ? [] : missedHealthChecksOf(view, deployer, isThere)),
  ];
  const all = [...diagnostics, ...applyPolicy(found, set.config.rules, (file) => files.source(file))];
  const cause = causeOfUnreadiness(all, simulation, deployer) ?? all.find(isHealthCheck);
  return {
    ...result,
    diagnostics: all.map((each) => (each === cause ? withStalled(each, deployer, view.order) : each)),
  };
}

function causeOfUnreadiness(
  diagnostics: readonly Diagnostic[],
  { install, upgrade }: Simulation,
  deployer: SentObject,
): Diagnostic | undefined {
  const culprits = [install, upgrade].flatMap((trial) => [
    ...(trial?.refused.map(({ origin }) => origin) ?? []),
    ...(trial?.blocked.flatMap(({ root }) => (awaitsHealthOf(deployer, refOf(root)) ? trial.at(root) : [])) ?? []),
  ]);
  const findings = diagnostics.flatMap(({ finding, severity }) =>
    finding && severity !== 'information' ? finding : [],
  );
  const [cause] = causesAmong(findings, culprits);
  return cause && diagnostics.find(({ finding }) => finding === cause);
}

/** Adds to the cause which deployers wait for one that never becomes ready. */
function withStalled(cause: Diagnostic, deployer: SentObject, order: DeployOrder): Diagnostic {
  const all = [...(deployer.set.cluster?.expansions.values() ?? [])].map((each) => each.deployer);
  const stalled = all.filter((other) => other !== deployer && order.waitsFor(other, deployer, 'ready'));
  if (stalled.length === 0) return cause;
  const names = list(
    stalled.map(({ ref }) => named(ref)),
    'and',
    NAMES_SHOWN,
  );
  const [waits, is] = stalled.length > 1 ? ['wait', 'are'] : ['waits', 'is'];
  const condition = deployer.ref.kind === APPLICATION ? `, ${IF_WAVES_WAIT}` : '';
  const sentence = `${names} ${waits} for ${named(deployer.ref)}, and so ${is} never deployed or updated${condition}.`;
  return { ...cause, message: `${cause.message} ${sentence}` };
}
