// The lens above a Kustomization, a HelmRelease or an Application.
import { count, groupsOf, list, sum } from '../../base';
import type { ExpandedDeployer, Location, SetResult, Workspace } from '../../workspace';
import { plainText } from '../plain-text';
import { startKeyOf } from './convert';
import type { Lens } from './messages';

const CLUSTERS_NAMED_MAX = 3;
const HOLDUPS = new Map([
  ['dependency-missing', 'names what is not there'],
  ['dependency-cycle', 'waits in a cycle'],
]);

/** One above each deployer that the file holds. Those that one template renders share a lens. */
export function deployerLenses(workspace: Workspace, sender: SetResult, file: string): Lens[] {
  const placed = (sender.expansions ?? [])
    .map((expansion) => ({ expansion, at: expansion.deployer.locate(['apiVersion']) }))
    .filter(({ at }) => at.file === file);
  return groupsOf(placed, ({ at }) => startKeyOf(at)).flatMap((group) => {
    const expansions = group.map(({ expansion }) => expansion);
    const results = expansions.flatMap(({ sets }) => sets.map((set) => workspace.check(set)));
    const text = results.length > 0 ? whatIsDeployed(results) : whyNothingIs(expansions);
    const notes = text === undefined ? [] : [text, ...holdupsOf(expansions, sender)];
    const set = expansions.length === 1 ? results[0]?.set.id : undefined;
    return notes.length > 0 ? { range: group[0].at.range, text: notes.join(' · '), set } : [];
  });
}

function whatIsDeployed(results: readonly SetResult[]): string {
  const played = results.filter(({ simulation }) => simulation);
  if (played.length === 0) return 'not played: what it deploys could not be rendered';
  const objects = sum(played, ({ simulation }) => simulation?.input.manifests.length ?? 0);
  const clusters = list([...new Set(played.flatMap(({ set }) => set.cluster?.label ?? []))], 'and', CLUSTERS_NAMED_MAX);
  const verb = results.every(({ set }) => set.isSuspended) ? 'suspended, or it would deploy' : 'deploys';
  const errors = sum(played, ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === 'error').length);
  const unplayed = sum(results, ({ notSimulated }) => notSimulated.length);
  return [
    `${verb} ${count(objects, 'object')} to ${clusters}`,
    ...(errors > 0 ? [count(errors, 'error')] : []),
    ...(unplayed > 0 ? [`${unplayed} not played`] : []),
  ].join(' · ');
}

/** Undefined if there is nothing to tell, as when `.drydockrc` says how its folder is played. */
function whyNothingIs(expansions: readonly ExpandedDeployer[]): string | undefined {
  const [omission] = expansions.flatMap(({ notSimulated = [] }) => notSimulated);
  if (omission) return `not played: ${asClause(omission.reason)}`;
  const [mistake] = expansions.flatMap(({ diagnostics = [] }) => diagnostics);
  return mistake && `deploys nothing (${mistake.rule})`;
}

function asClause(sentence: string): string {
  return plainText(sentence)
    .replace(/\.$/, '')
    .replace(/^(?:Its?|The|No|They)\b/, (word) => word.toLowerCase());
}

function holdupsOf(expansions: readonly ExpandedDeployer[], { diagnostics, fieldAt }: SetResult): string[] {
  const isOwn = ({ file, range }: Location): boolean => {
    const origin = fieldAt(file, range.start)?.origin;
    return expansions.some(
      ({ deployer: { origin: own } }) => own.source === origin?.source && own.document === origin.document,
    );
  };
  const notes = diagnostics
    .filter((each) => HOLDUPS.has(each.rule) && isOwn(each))
    .flatMap(({ rule }) => HOLDUPS.get(rule) ?? []);
  return [...new Set(notes)];
}
