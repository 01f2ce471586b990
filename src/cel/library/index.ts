import { groupBy } from '../../base';
import {
  A,
  BOOL,
  BYTES,
  type CelType,
  DOUBLE,
  DURATION,
  INT,
  listOf,
  mapOf,
  NULL,
  optionalOf,
  STRING,
  TIMESTAMP,
  TYPE,
  UINT,
} from '../checker/types';
import { authorizer } from './authorizer';
import { conversions } from './conversions';
import { formats } from './formats';
import { listExtensions, lists, sets } from './lists';
import { CIDR, IP, network } from './network';
import { operators } from './operators';
import { optionals } from './optionals';
import { type Overload, since } from './overload';
import { quantities } from './quantities';
import { semver } from './semver';
import { regex, strings } from './strings';
import { time } from './time';
import { urls } from './urls';

let byName: Map<string, Overload[]> | undefined;

/** Models baseOpts in k8s.io/apiserver/pkg/cel/environment/base.go. It is built on first use. */
function library(): Map<string, Overload[]> {
  byName ??= groupBy(
    [
      ...[operators, conversions, time, strings, regex, lists, sets, optionals, urls, quantities, authorizer].flatMap(
        (declare) => declare(),
      ),
      ...since(31, network()),
      ...since(32, formats()),
      ...since(34, semver()),
      ...since(35, listExtensions()),
    ],
    ({ name }) => name,
  );
  return byName;
}

export const overloadsOf = (name: string): readonly Overload[] => library().get(name) ?? [];

export const functionNames = (): string[] => [...library().keys()].filter((name) => /^\w/.test(name));

const SCALARS = [BOOL, BYTES, DOUBLE, DURATION, INT, NULL, STRING, TIMESTAMP, TYPE, UINT];
const NAMED_TYPES = [...SCALARS, listOf(A), mapOf(A, A), optionalOf(A), IP, CIDR];

/** The types that an expression can name, as in `type(x) == string`. */
export const typeNamed = (name: string): CelType | undefined => NAMED_TYPES.find((type) => type.name === name);
