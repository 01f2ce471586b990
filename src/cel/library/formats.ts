import { DNS_LABEL_LENGTH_MAX, NAME_PATTERNS } from '../../kube';
import { CelType, listOf, optionalOf, STRING } from '../checker/types';
import { parseTimestamp } from '../values/time';
import { ArrayList, Optional, Scalar, Timestamp } from '../values/values';
import { func, method, type Overload } from './overload';
import { isUrl } from './urls';

type Test = (text: string) => boolean;

class Format extends Scalar {
  readonly typeName = 'kubernetes.NamedFormat';

  constructor(
    readonly key: string,
    readonly test: Test,
  ) {
    super();
  }
}

const FORMAT = new CelType<Format>('object', 'kubernetes.NamedFormat');

const matching =
  (pattern: RegExp, lengthMax = Infinity): Test =>
  (text) =>
    text.length <= lengthMax && pattern.test(text);

/** A name that more characters will follow may end in a dash. */
const asPrefix =
  (test: Test): Test =>
  (text) =>
    test(text.replace(/[^]-$/, 'a'));

function tests(): Record<string, Test> {
  const names = {
    dns1123Label: matching(NAME_PATTERNS.dnsLabel, DNS_LABEL_LENGTH_MAX),
    dns1123Subdomain: matching(NAME_PATTERNS.dnsSubdomain, 253),
    dns1035Label: matching(NAME_PATTERNS.dns1035Label, DNS_LABEL_LENGTH_MAX),
  };
  return {
    ...names,
    ...Object.fromEntries(Object.entries(names).map(([name, test]) => [`${name}Prefix`, asPrefix(test)])),
    qualifiedName: matching(NAME_PATTERNS.qualifiedName),
    labelValue: matching(NAME_PATTERNS.labelValue),
    uri: isUrl,
    uuid: matching(NAME_PATTERNS.uuid),
    byte: matching(/^(?=.)(?:[a-z\d+/]{4})*(?:[a-z\d+/]{2}==|[a-z\d+/]{3}=)?$/i),
    date: (text) => parseTimestamp(`${text}T00:00:00Z`) instanceof Timestamp,
    datetime: (text) => parseTimestamp(text.toUpperCase()) instanceof Timestamp,
  };
}

/** Models k8s.io/apiserver/pkg/cel/library/format.go. */
export function formats(): Overload[] {
  const all = Object.entries(tests()).map(([name, test]) => new Format(name, test));
  return [
    ...all.map((format) => func(`format.${format.key}`, [], FORMAT, () => format)),
    func('format.named', [STRING], optionalOf(FORMAT), (name) => new Optional(all.find(({ key }) => key === name))),
    method('validate', [FORMAT, STRING], optionalOf(listOf(STRING)), ({ key, test }, text) =>
      test(text) ? new Optional() : new Optional(new ArrayList([`must have the format ${key}`])),
    ),
  ];
}
