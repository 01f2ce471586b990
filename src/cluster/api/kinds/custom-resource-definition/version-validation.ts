import { code, deepEqual } from '../../../../base';
import { type apiextensions, asJson, type CustomResourceDefinition, type Draft, MAP_TYPE } from '../../../../kube';
import type { Field } from '../../validation/field';
import { dns1035Label } from '../../validation/names';
import { validIfOneOf } from '../../validation/text';
import { memberOf, type Schema } from '../../custom/schema';
import type { RuleSettings } from './rule-validation';
import { validateStructure } from './structural-schema';

type Version = Draft<apiextensions.ICustomResourceDefinitionVersion>;
type Scale = Draft<apiextensions.ICustomResourceSubresourceScale>;
type Column = Draft<apiextensions.ICustomResourceColumnDefinition>;

const NOT_BESIDE_STATUS = [
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'minProperties',
  'maxProperties',
  'enum',
  'default',
  MAP_TYPE,
];

export function validateVersions(definition: Field<Draft<CustomResourceDefinition>>, settings: RuleSettings): void {
  const spec = definition.to('spec');
  const at = spec.to('versions');
  const versions = at.value ?? [];
  if (new Set(versions.map(({ name }) => name)).size < versions.length) at.invalid('Each version needs its own name.');
  const stored = versions.filter(({ storage }) => storage);
  const oneStored = 'Exactly one version must have `storage: true`.';
  if (stored.length !== 1) at.invalid(oneStored);
  if (stored.length > 1 || (stored.length === 0 && !definition.value?.status))
    at.printedAs(definition.to('status').to('storedVersions')).invalid(oneStored);

  /** A field that is equal in all versions is checked once, and its errors are printed under `spec`. */
  const perVersion = <K extends keyof Version>(
    key: K,
    printed: string,
    rule: (at: Field<NonNullable<Version[K]>>) => void,
  ): void => {
    if (versions.every((version) => deepEqual(version[key], versions[0]?.[key])))
      rule(at.item(0).to(key).printedIn(spec, printed));
    else at.each((version) => rule(version.to(key)));
  };
  at.each((version, { deprecated }, i) => {
    dns1035Label(version.to('name'));
    if (i === 0 && version.value?.name) dns1035Label(version.to('name').printedIn(spec, 'version'));
    if (!deprecated) version.to('deprecationWarning').ifSet((field) => field.invalid('It needs `deprecated: true`.'));
    version.to('schema').to('openAPIV3Schema').require();
  });
  const hasStatus = versions.every(({ subresources }) => subresources?.status);
  perVersion('schema', 'validation', (field) =>
    field
      .to('openAPIV3Schema')
      .ifSet((root, schema) => validateRoot(root.holding(asJson(schema)), hasStatus, settings)),
  );
  perVersion('selectableFields', 'selectableFields', (field) =>
    field.each((selectable) => selectable.to('jsonPath').require((path) => validateSelectable(path, versions))),
  );
  perVersion('subresources', 'subresources', (field) => field.to('scale').ifSet(validateScale));
  perVersion('additionalPrinterColumns', 'additionalPrinterColumns', (field) => field.each(validateColumn));
}

function validateRoot(at: Field<Schema>, hasStatus: boolean, settings: RuleSettings): void {
  validateStructure(at, settings);
  const key = NOT_BESIDE_STATUS.find((name) => at.value?.[name] !== undefined);
  if (hasStatus && key)
    at.to(key)
      .printedAs(at)
      .invalid(`With a status subresource, the root of a schema cannot have ${code(key)}.`);
}

function validateSelectable(at: Field<string>, versions: readonly Version[]): void {
  const steps = (at.value ?? '').split('.').slice(1);
  const isSelectable = ({ schema }: Version): boolean => {
    const root = asJson(schema?.openAPIV3Schema ?? {});
    const type = steps.reduce<Schema | undefined>((node, step) => node && memberOf(node, step), root)?.type;
    return type === 'string' || type === 'boolean' || type === 'integer';
  };
  if (!versions.some(isSelectable)) at.invalid('The schema has no string, boolean or integer at this path.');
}

function validateScale(at: Field<Scale>): void {
  const under =
    (...prefixes: string[]) =>
    (field: Field<string>, path: string): void => {
      if (!prefixes.some((prefix) => path.startsWith(prefix)))
        field.invalid(`${field.name} must start with ${prefixes.map(code).join(' or ')}.`);
    };
  at.to('specReplicasPath').require(under('.spec.'));
  at.to('statusReplicasPath').require(under('.status.'));
  if (at.value?.labelSelectorPath) at.to('labelSelectorPath').ifSet(under('.spec.', '.status.'));
}

function validateColumn(at: Field<Column>): void {
  at.to('name').require();
  at.to('type').require(validIfOneOf('boolean', 'date', 'integer', 'number', 'string'));
  at.to('format').ifSet(validIfOneOf('byte', 'date', 'date-time', 'double', 'float', 'int32', 'int64', 'password'));
  at.to('jsonPath')
    .printedAs('JSONPath')
    .require((field, path) => {
      if (!path.startsWith('.')) field.invalid('`jsonPath` must start with a dot.');
    });
}
