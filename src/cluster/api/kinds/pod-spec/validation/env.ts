import { code } from '../../../../../base';
import type { core, Draft } from '../../../../../kube';
import type { Field } from '../../../validation/field';
import { asPrefix, dataKey, dnsLabel, dnsSubdomain, noBacksteps } from '../../../validation/names';
import { format, notFound } from '../../../validation/text';
import { countSet, exactlyOneOf } from '../../../validation/unions';
import { ENV_FIELDS, validateFieldRef, validateResourceFieldRef } from './downward';
import type { Volumes } from './mounts';

const SOURCES = ['fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef', 'fileKeyRef'] as const;

const relaxedName = format({
  noun: "a variable's name",
  pattern: /^[ -<>-~]+$/,
  rule: 'may hold any printable ASCII character but `=`',
});

const strictName = format({
  noun: "a variable's name",
  pattern: /^(?!\.$|\.\.)[-._a-zA-Z][-._a-zA-Z0-9]*$/,
  rule: 'may hold only letters, digits, `_`, `-` and `.`, and must not start with a digit',
});

function variableName(at: Field<string>): void {
  (at.release.enables('RelaxedEnvironmentVariableValidation') ? relaxedName : strictName)(at);
}

export function validateVariable(at: Field<Draft<core.IEnvVar>>, { value, valueFrom }: Draft<core.IEnvVar>): void {
  at.to('name').require(variableName);
  if (!valueFrom) return;
  const source = at.to('valueFrom');
  source.to('fieldRef').ifSet((ref) => validateFieldRef(ref, ENV_FIELDS));
  source.to('resourceFieldRef').ifSet((ref) => validateResourceFieldRef(ref));
  source.to('configMapKeyRef').ifSet(validateKeyRef);
  source.to('secretKeyRef').ifSet(validateKeyRef);
  source.to('fileKeyRef').ifSet(validateFileKeyRef);
  if (value && countSet(valueFrom, SOURCES) > 0) source.invalid('A variable takes `value` or `valueFrom`, not both.');
  else
    exactlyOneOf(
      source,
      SOURCES.filter((name) => name !== 'fileKeyRef' || valueFrom.fileKeyRef),
    );
}

function validateKeyRef(at: Field<Draft<core.ISecretKeySelector>>): void {
  dnsSubdomain(at.to('name'));
  at.to('key').require(dataKey);
}

function validateFileKeyRef(at: Field<Draft<core.IFileKeySelector>>): void {
  at.to('key').require(relaxedName);
  at.to('volumeName').require(dnsLabel);
  at.to('path').require(noBacksteps);
}

/** A file of variables must be in an `emptyDir`, where an init container has written it. */
export function validateFileVolume(at: Field<Draft<core.IEnvVar>>, volumes: Volumes): void {
  at.to('valueFrom')
    .to('fileKeyRef')
    .to('volumeName')
    .ifSet((volume, name) => {
      if (!volumes.has(name)) notFound(volume, `The pod has no volume named ${code(name)}.`, volumes.keys());
      else if (volumes.get(name) && !volumes.get(name)?.emptyDir)
        volume.invalid(`The volume ${code(name)} must be an \`emptyDir\`.`);
    });
}

export function validateEnvFrom(at: Field<Draft<core.IEnvFromSource>>): void {
  at.to('prefix').ifSet(variableName);
  at.to('configMapRef').ifSet(validateSourceRef);
  at.to('secretRef').ifSet(validateSourceRef);
  exactlyOneOf(at.printedAsParent(), ['configMapRef', 'secretRef']);
}

function validateSourceRef(at: Field<Draft<core.ISecretEnvSource>>): void {
  at.to('name').require((name) => asPrefix(name, dnsSubdomain));
}
