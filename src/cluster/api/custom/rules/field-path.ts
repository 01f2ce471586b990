import { own } from '../../../../base';
import { type Schema, schemaOf } from '../schema';

export interface Step {
  readonly name: string;
  /** It is a map's key, and not a field's name. */
  readonly isKey: boolean;
}

const STEP = /\.([^.[\]']+)|\['((?:[^'\\]|\\['\\])*)'\]/gy;

/**
 * Reads a rule's `fieldPath`, such as `.limits['example.com/gpu']`. It is `undefined` if it leads to nothing in the
 * schema. Models ValidFieldPath() in k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/validation.go.
 */
export function stepsOf(fieldPath: string, root: Schema): Step[] | undefined {
  const steps: Step[] = [];
  let schema: Schema | undefined = root;
  let length = 0;
  for (const [text, plain, quoted = ''] of fieldPath.matchAll(STEP)) {
    const name = plain ?? quoted.replace(/\\(.)/g, '$1');
    const properties = schemaOf(schema.properties);
    const values: Schema | undefined =
      schema.additionalProperties === true ? {} : schemaOf(schema.additionalProperties);
    schema = properties ? schemaOf(own(properties, name)) : values;
    if (!schema) return undefined;
    steps.push({ name, isKey: !properties });
    length += text.length;
  }
  return length === fieldPath.length ? steps : undefined;
}
