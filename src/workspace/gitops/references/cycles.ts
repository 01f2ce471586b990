// The rule `dependency-cycle`.
import { cyclesIn, type FieldPath, groupBy, memoize, named, shortKind } from '../../../base';
import { HELM_RELEASE, KUSTOMIZATION, objectKey, sourceKind } from '../../../kube';
import { type Diagnostic, notice } from '../../findings/diagnostic';
import { isSuspended, type SentObject } from '../deployer';
import { dependenciesOf, hasHealthExpression, healthChecksOf, waitsForAll } from '../waits';
import type { ReferenceCatalog } from './catalog';
import { referencesOf } from './fields';

const STEPS_NAMED_MAX = 8;

/** A deployer first applies what it holds, and is then ready. Each of the two is a node, named by `applied` or `ready`. */
interface Wait {
  readonly from: string;
  readonly to: string;
  /** Missing for the wait of a deployer's readiness for its own apply. */
  readonly step?: Step;
}

interface Step {
  readonly waiter: SentObject;
  readonly verb: 'depends on' | 'waits for the health of' | 'is deployed by' | 'gets its artifact through';
  readonly awaited: SentObject;
  readonly field: FieldPath;
}

const applied = ({ key }: SentObject): string => `applied ${key}`;
const ready = ({ key }: SentObject): string => `ready ${key}`;

/** By the id of the set that sends the `dependsOn` on which each is marked. */
export const cyclesBySet = memoize((catalog: ReferenceCatalog): ReadonlyMap<string, readonly Diagnostic[]> => {
  const cycles = cyclesIn(waitsIn(catalog), ({ step }) => step?.verb === 'depends on');
  const found = cycles.flatMap((cycle) => {
    const [first, ...rest] = cycle.flatMap(({ step }) => step ?? []);
    return first ? { setId: first.waiter.set.id, diagnostic: diagnosticOf(first, rest) } : [];
  });
  const groups = groupBy(found, ({ setId }) => setId);
  return new Map([...groups].map(([setId, group]) => [setId, group.map(({ diagnostic }) => diagnostic)]));
});

function waitsIn(catalog: ReferenceCatalog): Wait[] {
  const all = [KUSTOMIZATION, HELM_RELEASE].flatMap((kind) => [...catalog.cluster.objectsOf(kind).values()]);
  const active = all.filter((deployer) => !isSuspended(deployer));
  const byKey = new Map(active.map((deployer) => [deployer.key, deployer]));
  return active.flatMap((deployer): Wait[] => {
    const { set } = deployer;
    const above = set.deployer?.set.cluster === set.cluster ? byKey.get(set.deployer?.key ?? '') : undefined;
    const parent = above === deployer ? undefined : above;
    const steps: Step[] = [
      ...dependencySteps(deployer, catalog),
      ...healthCheckSteps(deployer, byKey),
      ...artifactSteps(deployer, catalog, byKey),
      ...(parent ? [{ waiter: deployer, verb: 'is deployed by', awaited: parent, field: [] } as const] : []),
      ...(parent && waitsForAll(parent) ? healthStep(parent, deployer, ['spec', 'wait']) : []),
    ];
    return [{ from: ready(deployer), to: applied(deployer) }, ...steps.map(waitOf)];
  });
}

function waitOf(step: Step): Wait {
  const { waiter, verb, awaited } = step;
  return {
    from: verb === 'waits for the health of' ? ready(waiter) : applied(waiter),
    to: verb === 'depends on' || verb === 'waits for the health of' ? ready(awaited) : applied(awaited),
    step,
  };
}

function dependencySteps(waiter: SentObject, catalog: ReferenceCatalog): Step[] {
  return dependenciesOf(waiter).flatMap((reference) => {
    const awaited = catalog.resolve(reference)?.object;
    return awaited ? { waiter, verb: 'depends on', awaited, field: reference.path } : [];
  });
}

/** Other sources are often made by hand before Flux takes them over. */
function artifactSteps(waiter: SentObject, catalog: ReferenceCatalog, byKey: ReadonlyMap<string, SentObject>): Step[] {
  return referencesOf(waiter).flatMap((reference) => {
    const generator = reference.ref.kind === sourceKind('ExternalArtifact') ? catalog.resolve(reference) : undefined;
    const awaited = byKey.get(generator?.object.set.deployer?.key ?? '');
    return awaited ? { waiter, verb: 'gets its artifact through', awaited, field: reference.path } : [];
  });
}

function healthCheckSteps(waiter: SentObject, byKey: ReadonlyMap<string, SentObject>): Step[] {
  return healthChecksOf(waiter).flatMap((ref, index) => {
    const kind = [KUSTOMIZATION, HELM_RELEASE].find((each) => shortKind(each) === shortKind(ref.kind)) ?? '';
    const awaited = byKey.get(objectKey({ ...ref, kind }));
    return awaited ? healthStep(waiter, awaited, ['spec', 'healthChecks', index, 'name']) : [];
  });
}

/** Flux never waits for a Kustomization's own health. */
function healthStep(waiter: SentObject, awaited: SentObject, field: FieldPath): Step[] {
  const waits = waiter !== awaited && !hasHealthExpression(waiter, awaited.ref);
  return waits ? [{ waiter, verb: 'waits for the health of', awaited, field }] : [];
}

function diagnosticOf(first: Step, rest: readonly Step[]): Diagnostic {
  const { waiter, field } = first;
  const steps = [first, ...rest];
  const phraseOf = ({ verb, awaited }: Step): string => `${verb} ${named(awaited.ref)}`;
  const told = steps.slice(0, STEPS_NAMED_MAX).map(phraseOf).join(', which ');
  const tail = steps.length > STEPS_NAMED_MAX ? `, and so on around ${steps.length} objects` : '';
  // Kustomizations of one source also wait for each other's revision, so having been ready before does not help them.
  const isCertain = steps.every(
    (step) =>
      step.verb === 'depends on' && sourceOf(step.waiter) !== undefined && sourceOf(step.waiter) === sourceOf(waiter),
  );
  const consequence = `${isCertain ? '' : 'On a new cluster, '}${named(waiter.ref)} waits for ever`;
  const message = `${consequence}: it ${rest.length === 0 ? 'depends on itself' : told + tail}.`;
  return {
    ...notice('dependency-cycle', isCertain ? 'error' : 'warning', message, waiter.locate(field)),
    related: rest.slice(0, STEPS_NAMED_MAX).map((step) => ({
      ...step.waiter.locate(step.field),
      message: `${named(step.waiter.ref)} ${phraseOf(step)}`,
    })),
  };
}

function sourceOf(deployer: SentObject): string | undefined {
  const source = referencesOf(deployer).find(({ use }) => use === 'source');
  return source && objectKey(source.ref);
}
