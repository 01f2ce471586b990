import { code, count, type FieldPath, named } from '../../base';
import { kindOf, type KubeObject, type MadeService, matches, type ObjectRef, refOf, traitsOf } from '../../kube';
import type { Place } from '../finding';
import { makingsIn, placeInMaker } from '../relations/made';
import { namespacesOf } from '../relations/selectors';
import type { Trial } from '../trial';
import { bullets, type FieldHover, type LinkedField, paragraphs } from './text';

interface Scraped {
  readonly ref: ObjectRef;
  readonly ports: MadeService['ports'];
  /** Where one of its fields is written. All of a Service that an operator makes lead to the field that names it. */
  readonly at: (...path: FieldPath) => Place | undefined;
}

function scrapedBy(trial: Trial, holder: KubeObject): Scraped[] {
  const field = traitsOf(kindOf(holder)).serviceSelector?.(holder);
  if (!field) return [];
  return namespacesOf(trial.store, { ...field, holder }).flatMap((namespace): Scraped[] => [
    ...trial.store
      .list('Service', namespace)
      .filter(({ metadata }) => matches(field.selector, metadata.labels))
      .map((service) => ({
        ref: refOf(service),
        ports: service.spec.ports ?? [],
        at: (...path: FieldPath) => trial.at(service, ...path),
      })),
    ...makingsIn(trial).flatMap((making) => {
      const { ref, service } = making;
      const isScraped =
        service && ref.namespace === namespace && !trial.store.find(ref) && matches(field.selector, service.labels);
      return isScraped ? { ref, ports: service.ports, at: () => placeInMaker(making) } : [];
    }),
  ]);
}

export function* monitorHovers(trial: Trial, monitor: KubeObject): Iterable<FieldHover> {
  const field = traitsOf(kindOf(monitor)).serviceSelector?.(monitor);
  if (!field) return;
  const services = scrapedBy(trial, monitor);
  const describe = ({ ref, ports }: Scraped): string => {
    const names = (field.ports ?? []).flatMap(({ name }) =>
      ports.some((port) => port.name === name) ? code(name) : [],
    );
    return named(ref) + (names.length > 0 ? `, on ${[...new Set(names)].join(', ')}` : '');
  };
  const markdown =
    services.length > 0
      ? paragraphs(`**Selects ${count(services.length, 'Service')}**`, bullets(services, describe))
      : '**Selects no Service of this apply**';
  const labels = [...field.path, 'matchLabels'];
  for (const path of [
    field.path,
    labels,
    ...Object.keys(field.selector.matchLabels ?? {}).map((key) => [...labels, key]),
  ])
    yield { path, markdown };
}

export function* monitorLinks(trial: Trial, monitor: KubeObject): Iterable<LinkedField> {
  const field = traitsOf(kindOf(monitor)).serviceSelector?.(monitor);
  if (!field) return;
  const services = scrapedBy(trial, monitor);
  yield [field.path, services.map(({ at }) => at('metadata', 'labels'))];
  for (const key of Object.keys(field.selector.matchLabels ?? {}))
    yield [[...field.path, 'matchLabels', key], services.map(({ at }) => at('metadata', 'labels', key))];
  for (const { name, path } of field.ports ?? [])
    yield [
      path,
      services.flatMap(({ ports, at }) =>
        ports.flatMap((port, i) => (port.name === name ? at('spec', 'ports', i, 'name') : [])),
      ),
    ];
}
