// What an Application deploys. Models GenerateManifests() in reposerver/repository/repository.go of argoproj/argo-cd.
import { code, groupBy, list, named } from '../../../base';
import { applicationDelivery } from '../../../delivery';
import { textAt } from '../../../kube';
import { chartIn } from '../../discovery/chart';
import { kustomizationIn, treeOf } from '../../discovery/kustomization';
import { isWithin, resolve } from '../../io/paths';
import type { View } from '../../io/view';
import { publicPartOf } from '../../remote/remote';
import { type ChartInRepository, chartInRepository, remoteChart } from '../charts';
import type { SentObject } from '../deployer';
import { type DeployedSet, type Expansion, type ExpansionContext, failed, joined, unplayed } from '../expansion';
import { missingPath } from '../paths';
import { inRepository, isPresent } from '../repositories';
import { environmentsOf, hasBareDefaults, isUnfilled, mayPassOnBlanks, unfilled, withoutBlankValues } from './blanks';
import { expandDirectory } from './directory';
import { expandHelm, remoteChartOf } from './helm';
import { expandKustomize } from './kustomize';
import { filesBehind, retired, throughValues } from './sender';
import {
  type AppSource,
  type Checkout,
  explicitTypesOf,
  isInRegistry,
  itemsOf,
  overriddenBy,
  overrideFilesOf,
  settingOf,
  SOURCE,
  sourceRepositoryOf,
  sourcesIn,
  type SourceType,
  textOf,
} from './source';
import { type HelmSource, syntaxErrorIn } from './value-files';

const PATH = [...SOURCE, 'path'];
const IN_CLUSTER = /^(?:in-cluster|https:\/\/kubernetes\.default(?:\.svc(?:\.cluster\.local)?)?(?::443)?\/?)?$/;

type Refs = HelmSource['refs'];

export function expandApplication(application: SentObject, context: ExpansionContext): Expansion {
  const instead = retired(context.view, application);
  if (instead) return instead;
  const all = sourcesIn(throughValues(context.view, application));
  const refs = new Map(all.filter((each) => textOf(each, 'ref') !== '').map((each) => [textOf(each, 'ref'), each]));
  // Of several sources, one with no path only lends its files to the others.
  const sources = all.filter((each) => all.length === 1 || isInRegistry(each) || textOf(each, 'path') !== '');
  if (sources.length === 0)
    return unplayed(application, { reason: 'It has no source to render.', advice: 'Give it a `path` or a `chart`.' });
  const parts = partsOf(sources);
  const expand = hasBareDefaults(application.set) ? expandBare : expandSource;
  const expansions = sources.map((source, index) =>
    withSets(expand(source, refs, context, sources.length === 1), (set) => ({
      part: parts[index],
      destination: destinationOf(application),
      ...set,
      delivery: applicationDelivery(application.body),
      settingFiles: [...(set.settingFiles ?? []), ...filesBehind(application, context)],
    })),
  );
  return joined(...expansions, ambiguousDestinationIn(application));
}

function withSets(expansion: Expansion, change: (set: DeployedSet) => DeployedSet): Expansion {
  return { ...expansion, sets: expansion.sets?.map(change) };
}

/** For an Application from a chart whose values nobody has given. */
function expandBare(written: AppSource, refs: Refs, context: ExpansionContext, isOnly: boolean): Expansion {
  const keys = ['repoURL', isInRegistry(written) ? 'chart' : 'path', 'targetRevision'];
  const key = keys.find((each) => isUnfilled(settingOf(written, each)));
  if (key !== undefined) return unfilled(written, [...SOURCE, key]);
  const source = withoutBlankValues(written) ?? written;
  const gap = itemsOf(source, 'helm', 'valueFiles').find((item) => isUnfilled(settingOf(source, ...item)));
  if (!gap)
    return withSets(expandSource(source, refs, context), (set) => ({
      ...set,
      lacksValues: source !== written || mayPassOnBlanks(context.view, written) || set.lacksValues,
    }));
  const repository = isOnly && !isInRegistry(source) && sourceRepositoryOf(source, textOf(source, 'path'), context);
  const environments =
    repository && repository.type === 'here' ? environmentsOf(context.view, source, repository.top) : [];
  const expansions = [...environments].map(([name, each]) =>
    withSets(expandSource(each, refs, context), (set) => ({ ...set, part: name, destination: name })),
  );
  // Text that fills one gap and not another names no environment.
  const played = expansions.filter(({ diagnostics = [] }) => !diagnostics.some(({ rule }) => rule === 'path-missing'));
  return played.length > 0 ? joined(...played) : unfilled(written, [...SOURCE, ...gap]);
}

function expandSource(source: AppSource, refs: Refs, context: ExpansionContext): Expansion {
  if (isInRegistry(source)) return conflictIn(source) ?? expandPackaged(source, refs, context);
  const path = textOf(source, 'path');
  const repository = sourceRepositoryOf(source, path, context);
  if (repository.type !== 'here') {
    const pinned = repository.type === 'pinned' ? [inRepository(repository.top, path)] : [];
    const field = [...SOURCE, repository.type === 'pinned' ? 'targetRevision' : 'repoURL'];
    const instead = { ...unplayed(source, repository.omission, field), pinned };
    const query = { url: textOf(source, 'repoURL'), revision: textOf(source, 'targetRevision'), path };
    const isChart = repository.type === 'remote' && explicitTypesOf(source)[0] === 'helm';
    const chart: ChartInRepository = isChart ? chartInRepository(source, field, query, context) : { instead };
    const checkout = chart.folder === undefined ? undefined : { top: chart.top ?? chart.folder, folder: chart.folder };
    return conflictIn(source) ?? expandHelm({ source, refs, checkout }, chart, context);
  }
  const { view } = context;
  const { top } = repository;
  const folder = inRepository(top, path);
  const escape = escapeIn(source);
  if (escape) return joined(escape, { reads: renderedIn(view, folder) });
  if (!view.list(folder) || !isPresent(view, folder))
    return missingPath('Argo CD', source, { field: PATH, from: top, path: folder, noun: 'folder' }, context);
  const overrides = overrideFilesOf(view, source, folder);
  const broken = overrides.map((file) => syntaxErrorIn(view, file)).find(({ diagnostics }) => diagnostics);
  const overridden = overrides.reduce((merged, file) => overriddenBy(view, merged, file), source);
  const expansion = broken ?? conflictIn(overridden) ?? expandFolder(overridden, refs, { top, folder }, context);
  // Played by itself, without the Application's settings, the folder would only add false findings to this one.
  if (!expansion.sets?.length && expansion.diagnostics?.length)
    return joined(expansion, { reads: renderedIn(view, folder) });
  return withSets(expansion, (set) => ({ ...set, settingFiles: [...(set.settingFiles ?? []), ...overrides] }));
}

function expandFolder(source: AppSource, refs: Refs, checkout: Checkout, context: ExpansionContext): Expansion {
  const { top, folder } = checkout;
  switch (explicitTypesOf(source)[0] ?? discoveredTypeOf(context.view, folder)) {
    case 'directory':
      return expandDirectory(source, folder, context);
    case 'kustomize':
      return expandKustomize(source, folder, context);
    case 'plugin':
      return joined(byPlugin(source), withoutPlugin(source, folder, context));
    case 'helm':
      return chartIn(context.view, folder) === undefined
        ? missingPath('Argo CD', source, { field: PATH, from: top, path: folder, noun: 'chart' }, context)
        : expandHelm({ source, refs, checkout }, { folder }, context);
  }
}

/** Models Discover() in util/app/discovery/discovery.go, where a kustomization is met after a `Chart.yaml` and wins. */
function discoveredTypeOf(view: View, folder: string): SourceType {
  if (kustomizationIn(view, folder) !== undefined) return 'kustomize';
  return chartIn(view, folder) === undefined ? 'directory' : 'helm';
}

function expandPackaged(source: AppSource, refs: Refs, context: ExpansionContext): Expansion {
  const [type = 'helm'] = explicitTypesOf(source);
  const key = textOf(source, 'chart') === '' ? 'repoURL' : 'chart';
  if (type === 'plugin') return byPlugin(source);
  if (key === 'repoURL' && (type !== 'helm' || inRepository('/', textOf(source, 'path')) !== '/')) {
    const advice = 'Declare the folder that is pushed there under `sets` in `.drydockrc`.';
    return unplayed(source, { reason: 'It deploys an OCI artifact that is no chart.', advice }, [...SOURCE, key]);
  }
  const chart = remoteChart(source, [...SOURCE, key], remoteChartOf(source), context);
  const checkout = chart.folder === undefined ? undefined : { top: chart.folder, folder: chart.folder };
  return expandHelm({ source, refs, checkout }, chart, context);
}

function byPlugin(source: AppSource): Expansion {
  const advice = 'Pipe what the plugin prints into `drydock check -`.';
  return unplayed(source, { reason: 'A plugin renders it, which is not run.', advice }, [...SOURCE, 'plugin']);
}

/**
 * Most plugins run Kustomize with other flags, or fill in placeholders afterwards. But one may give a chart its values, or
 * write files that a kustomization lists, and then nothing can be played without it.
 */
function withoutPlugin(source: AppSource, folder: string, context: ExpansionContext): Expansion {
  const { view } = context;
  const root = kustomizationIn(view, folder);
  const isBuilt = root !== undefined && treeOf(view, root).missing.length === 0;
  return isBuilt ? expandKustomize(source, folder, context) : { reads: renderedIn(view, folder) };
}

/** What keeps a folder's chart or kustomization from being played by itself. */
function renderedIn(view: View, folder: string): string[] {
  const root = kustomizationIn(view, folder) ?? chartIn(view, folder);
  return root === undefined ? [] : [folder, root];
}

/** Models Path() in util/app/path/path.go. */
function escapeIn(source: AppSource): Expansion | undefined {
  const path = textOf(source, 'path');
  const isAbsolute = path.startsWith('/');
  if (!isAbsolute && isWithin(resolve('/repository', path), '/repository')) return undefined;
  const cause = isAbsolute ? 'must not start with a slash' : 'leads out of the repository';
  const message = `Argo CD cannot deploy ${named(source.ref)}: the path ${code(path)} ${cause}.`;
  return failed('path-missing', message, source.locate(PATH));
}

/** Models GetDestinationServer() in util/argo/argo.go. */
function ambiguousDestinationIn({ body, ref, locate }: SentObject): Expansion {
  if (['name', 'server'].some((key) => textAt(body, 'spec', 'destination', key) === '')) return {};
  const message = `Argo CD cannot deploy ${named(ref)}: a destination has either a \`name\` or a \`server\`, and this has both.`;
  return failed('render-failed', message, locate(['spec', 'destination', 'name'], 'key'));
}

function conflictIn(source: AppSource): Expansion | undefined {
  const types = explicitTypesOf(source);
  if (types[1] === undefined) return undefined;
  const message = `Argo CD cannot deploy ${named(source.ref)}: a source has one type, and this has ${list(types.map(code))}.`;
  return failed('render-failed', message, source.locate([...SOURCE, types[1]], 'key'));
}

/** Names each source by what stays when they are reordered or a version is bumped. */
function partsOf(sources: readonly AppSource[]): string[] {
  if (sources.length === 1) return [''];
  const nameOf = (each: AppSource): string =>
    isInRegistry(each) ? remoteChartOf(each).name : inRepository('/', textOf(each, 'path')).slice(1) || '.';
  const namesakes = groupBy(sources, nameOf);
  const names = sources.map((each) => {
    const detail = textOf(each, 'name') || textOf(each, 'helm', 'releaseName') || textOf(each, 'directory', 'include');
    return namesakes.get(nameOf(each))?.length === 1 || detail === '' ? nameOf(each) : `${nameOf(each)}, ${detail}`;
  });
  const counts = new Map<string, number>();
  return names.map((name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}, ${count}`;
  });
}

function destinationOf({ body }: SentObject): string | undefined {
  const written = textAt(body, 'spec', 'destination', 'name') || textAt(body, 'spec', 'destination', 'server');
  return IN_CLUSTER.test(written) ? undefined : written.replace(/^https?:\/\/.*/s, publicPartOf);
}
