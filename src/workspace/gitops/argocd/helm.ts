// A chart, as the repo server renders it. Models helmTemplate() in reposerver/repository/repository.go.
import { deepEqual, isJsonObject, type JsonObject } from '../../../base';
import { merged, valuesIn } from '../../../chart';
import { Source } from '../../../manifest';
import { notice } from '../../findings/diagnostic';
import type { HelmTemplate } from '../../helm/render/template';
import { child, nameOf, parentOf } from '../../io/paths';
import type { View } from '../../io/view';
import type { RemoteChart } from '../../remote/remote';
import type { GeneratedFile } from '../../render/workdir';
import { chartSet, type FoundChart } from '../charts';
import { type DeployedSet, type Expansion, type ExpansionContext, joined } from '../expansion';
import { linkTo } from '../paths';
import { embeddedValues, inlineValues, unreadableValues } from '../values';
import { parametersOf } from './parameters';
import { type AppSource, itemsOf, settingOf, SOURCE, textOf } from './source';
import { type HelmSource, syntaxErrorIn, valueFilesOf } from './value-files';

/** What is wrong with the values is told also of a chart that is not at hand. */
export function expandHelm(helm: HelmSource, chart: FoundChart, context: ExpansionContext): Expansion {
  const { view } = context;
  const { source } = helm;
  const [listed, inline] = [valueFilesOf(helm, context), inlineValuesOf(view, source)];
  // The defaults are often named first, which changes nothing.
  const files = listed.files.filter((file, i) => i > 0 || file !== child(chart.folder ?? '', 'values.yaml'));
  const given = (): JsonObject =>
    [...files.map((file) => view.source(file)), inline && new Source(inline.path, inline.text)]
      .map(valuesIn)
      .reduce(merged);
  const parameters = parametersOf(helm, given, context);
  const unreadable = (inline && unreadableValues(view, source, inline)) ?? {};
  const said = joined(listed, parameters, unreadable, shadowedValuesOf(source), {
    reads: [...files, ...parameters.files],
  });
  if (chart.folder === undefined)
    return joined({ ...said, notSimulated: [] }, ...files.map((file) => syntaxErrorIn(view, file)), chart.instead);
  if (said.diagnostics?.some(({ severity }) => severity === 'error')) return said;
  const generated = [inline, parameters.file].filter((file) => file !== undefined);
  const set: DeployedSet = {
    ...chartSet(chart, [...files, ...generated], context),
    helmTemplate: templateOf(source, parameters.integers),
    settingFiles: parameters.files,
    lacksValues: !!said.notSimulated?.length,
  };
  return joined({ sets: [set] }, said, chart.fetchedFrom ? {} : linkTo(source, [...SOURCE, 'path'], set.files));
}

/** `valuesObject` takes the place of `values`. The two are not merged. */
function inlineValuesOf(view: View, source: AppSource): GeneratedFile | undefined {
  if (isJsonObject(settingOf(source, 'helm', 'valuesObject')))
    return inlineValues(view, source, [...SOURCE, 'helm', 'valuesObject']);
  return textOf(source, 'helm', 'values') === ''
    ? undefined
    : embeddedValues(view, source, [...SOURCE, 'helm', 'values']);
}

/** Nothing is lost if `valuesObject` repeats all of `values`. */
function shadowedValuesOf(source: AppSource): Expansion {
  const object = settingOf(source, 'helm', 'valuesObject');
  if (!isJsonObject(object)) return {};
  const shadowed = valuesIn(new Source('', textOf(source, 'helm', 'values')));
  if (deepEqual(merged(object, shadowed), object)) return {};
  const message =
    '`values` does nothing: beside `valuesObject`, Argo CD reads only that. Put all values into one of them.';
  return {
    diagnostics: [notice('unused-value', 'warning', message, source.locate([...SOURCE, 'helm', 'values'], 'key'))],
  };
}

function templateOf(source: AppSource, integers: readonly string[]): HelmTemplate {
  const isOn = (option: string): boolean => settingOf(source, 'helm', option) === true;
  const [namespace, kubeVersion] = [textOf(source, 'helm', 'namespace'), textOf(source, 'helm', 'kubeVersion')];
  const apiVersions = itemsOf(source, 'helm', 'apiVersions').map((item) => textOf(source, ...item));
  return {
    releaseName: textOf(source, 'helm', 'releaseName') || source.ref.name,
    namespace: namespace || undefined,
    apiVersions: apiVersions.length > 0 ? apiVersions : undefined,
    skipsCrds: isOn('skipCrds'),
    flags: [
      ...integers.map((argument) => `--set=${argument}`),
      ...(kubeVersion === '' ? [] : [`--kube-version=${kubeVersion}`]),
      ...(isOn('skipTests') ? ['--skip-tests'] : []),
      ...(isOn('skipSchemaValidation') ? ['--skip-schema-validation'] : []),
    ],
  };
}

/** A registry is written with no scheme beside `chart`, or as `oci://` with the chart's name at its end. */
export function remoteChartOf(source: AppSource): RemoteChart {
  const [url, name] = [textOf(source, 'repoURL').replace(/\/+$/, ''), textOf(source, 'chart')];
  const version = textOf(source, 'targetRevision');
  if (url.startsWith('oci://') && [nameOf(url), ''].includes(name))
    return { repository: parentOf(url), name: nameOf(url), version };
  return { repository: url.includes('://') ? url : `oci://${url}`, name, version };
}
