import { expect, test } from 'vitest';
import { checkValues } from '../helm/values-support';

const found = (call: string) => checkValues(`{{ ${call} }}{{ .Values.port }}`, 'port: 80').found;

test.each([
  'printf "%s-%s" .Release.Name',
  'printf "web" 1',
  'printf "%d" .Values.port',
  '.Values.port | printf ":%s"',
])('marks %s', (call) => expect(found(call)).toEqual(['templates/a.yaml:1 warning garbled-printf']));

test.each([
  'printf "%v" .Values.port',
  'printf "%d%%" (int .Values.port)',
  'printf "%[1]s-%[1]s" .Release.Name',
  '.Release.Name | printf "%s-%s" "web"',
])('is silent on %s', (call) => expect(found(call)).toEqual([]));
