import { type FieldPath, startsWith, valueAt } from '../../../../base';
import { type FieldError, type KubeObject, NAMESPACE_NAME_LABEL } from '../../../../kube';

/** Labels that hold the object's own name. */
const NAME_LABELS = new Set<unknown>(['job-name', 'batch.kubernetes.io/job-name', NAMESPACE_NAME_LABEL]);

/** These take their template's labels if they have none. */
const INHERITS_LABELS = new Set(['Job', 'ReplicationController']);

/** For each list of resources, the sibling lists that its defaults are copied from, the original first. */
const DEFAULTED_FROM = new Map<unknown, string[]>([
  ['requests', ['limits']],
  ['default', ['max']],
  ['defaultRequest', ['max', 'default', 'min']],
]);

/** Defaulting copies some values, invalid ones too. Points an error in a copy at the value that the user wrote. */
export function pointAtWrittenValues(errors: FieldError[], object: KubeObject): FieldError[] {
  const identityOf = (path: FieldPath, { explanation }: FieldError): string => JSON.stringify([path, explanation]);
  let reported: ReadonlySet<string> | undefined;
  const isReported = (identity: string): boolean =>
    (reported ??= new Set(errors.map((error) => identityOf(error.path, error)))).has(identity);
  return errors.map((error) => {
    if (NAME_LABELS.has(error.path.at(-1)) && valueAt(object, error.path) === object.metadata.name) {
      const explanation = `Kubernetes copies the name into a label. ${error.explanation}`;
      return { ...error, path: ['metadata', 'name'], explanation };
    }
    const path = sourcesOf(error.path, object).find((source) => isReported(identityOf(source, error)));
    return path ? { ...error, path } : error;
  });
}

function sourcesOf(path: FieldPath, { kind }: KubeObject): FieldPath[] {
  if (INHERITS_LABELS.has(kind) && startsWith(path, ['metadata', 'labels'])) return [['spec', 'template', ...path]];
  if (startsWith(path, ['spec', 'selector'])) return [['spec', 'template', 'metadata', 'labels', ...path.slice(2)]];
  return DEFAULTED_FROM.get(path.at(-2))?.map((list) => path.with(-2, list)) ?? [];
}
