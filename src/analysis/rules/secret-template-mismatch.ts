// Models ApplyTemplate() in pkg/controllers/externalsecret of external-secrets/external-secrets.
import { code, list, named, nearest } from '../../base';
import { type KubeObject, labelsAt, listAt, textAt } from '../../kube';
import { setting } from '../fixes/proposals';
import type { Trial } from '../trial';
import { type Report, rule } from './rule';

const TEMPLATE = ['spec', 'target', 'template'];
const KEYS_NAMED_MAX = 5;
/** The operator wants something to fetch, so a Secret of constants fetches a key that says it is of no use. */
const FILLER = /^(?:blank|dummy|empty|ignored?|no-?op|none|placeholder|unused|_+)$/i;

export const secretTemplateMismatch = rule('secret-template-mismatch', 'install', function* (trial) {
  for (const secret of trial.all('ExternalSecret.external-secrets.io')) {
    const malformed = [...malformedIn(trial, secret)];
    yield* malformed;
    yield* encodedTwiceIn(trial, secret);
    const fetched = listAt(secret, 'spec', 'data').map((each) => textAt(each, 'secretKey'));
    // What `dataFrom` fetches is unknown, and so is a template that is kept elsewhere.
    const isKnown =
      listAt(secret, 'spec', 'dataFrom').length + listAt(secret, ...TEMPLATE, 'templateFrom').length === 0;
    if (isKnown && fetched.length > 0 && malformed.length === 0) yield* mismatchesIn(trial, secret, fetched);
  }
});

function* malformedIn(trial: Trial, secret: KubeObject): Iterable<Report> {
  for (const [key, text] of Object.entries(labelsAt(secret, ...TEMPLATE, 'data'))) {
    const fault = faultIn(text.replace(/\$\{[^{}]*\}/g, 'variable'));
    if (fault === undefined) continue;
    const message = `${named(secret)} writes no Secret, since this template cannot be parsed: ${fault}`;
    yield { at: trial.at(secret, ...TEMPLATE, 'data', key), effect: 'harms', message };
  }
}

const ONLY_ENCODES = /^\{\{-? *\.(\w+) *\| *b64enc *-?\}\}$/;
const PLAIN_CREDENTIAL = /(?:token|password|username)$/i;

/** Some programs do want base64, for a key or a file. A credential that keeps its name is not one of those. */
function* encodedTwiceIn(trial: Trial, secret: KubeObject): Iterable<Report> {
  for (const [key, text] of Object.entries(labelsAt(secret, ...TEMPLATE, 'data'))) {
    const [, read] = ONLY_ENCODES.exec(text) ?? [];
    if (read !== key || !PLAIN_CREDENTIAL.test(key) || /b(?:ase)?64|encoded|basic|auth/i.test(key)) continue;
    const at = trial.at(secret, ...TEMPLATE, 'data', key);
    yield {
      at,
      effect: 'harms',
      message: `Pods get ${code(key)} as base64 text: a template gives the plain value, and the operator encodes it for the Secret.`,
      proposals: setting('Remove b64enc', at, `{{ .${key} }}`),
    };
  }
}

const COMMENT = /\{\{-? *\/\*.*?\*\/ *-?\}\}/gs;
const ACTION = /\{\{((?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|[^"`{}])*)\}\}/g;

/** What each action holds, without its strings. */
function actionsIn(template: string): string[] {
  const actions = [...template.replace(COMMENT, '').matchAll(ACTION)];
  return actions.map(([, action = '']) => action.replace(/"(?:[^"\\]|\\.)*"|`[^`]*`/g, ' '));
}

/** The slips that Go's parser refuses, and that people make. */
function faultIn(template: string): string | undefined {
  if (template.replace(COMMENT, '').replace(ACTION, '').includes('{{')) return 'a `{{` is not closed.';
  const actions = actionsIn(template).join('\n');
  const [, hyphenated] = /(?:^|[\s(|])\.([A-Za-z_]\w*(?:-\w+)+)/.exec(actions) ?? [];
  if (hyphenated) return `a name after a dot takes no \`-\`. Write ${code(`index . "${hyphenated}"`)}.`;
  const [, bare] = /^[- ]*([A-Z][A-Z\d_]+)\b/m.exec(actions) ?? [];
  return bare && `${code(bare)} is no function. Did you mean ${code(`.${bare}`)}?`;
}

function* mismatchesIn(trial: Trial, secret: KubeObject, fetched: readonly string[]): Iterable<Report> {
  const templates = Object.entries(labelsAt(secret, ...TEMPLATE, 'data'));
  const isConstant = templates.length > 0 && templates.every(([, text]) => !text.includes('{{'));
  const lost = fetched.filter((key) => !FILLER.test(key));
  if (isConstant && lost.length > 0 && textAt(secret, ...TEMPLATE, 'mergePolicy') !== 'Merge') {
    const keys = list(lost.map(code), 'and', KEYS_NAMED_MAX);
    yield {
      at: trial.at(secret, 'spec', 'data', 0, 'secretKey'),
      effect: 'harms',
      message: `The Secret never gets ${keys}: it has only the keys of the template, which uses nothing that is fetched.`,
    };
  }
  for (const [key, text] of templates) {
    const lacking = keysReadBy(text).find((each) => !fetched.includes(each));
    if (lacking === undefined) continue;
    const meant = nearest(lacking, fetched);
    yield {
      at: trial.at(secret, ...TEMPLATE, 'data', key),
      effect: 'harms',
      message: `The template reads ${code(lacking)}, which ${named(secret)} does not fetch.${meant ? ` Did you mean ${code(meant)}?` : ''}`,
    };
  }
}

/** None where the dot moves, or where a key may be tested for. */
function keysReadBy(template: string): string[] {
  const actions = actionsIn(template);
  if (actions.some((action) => /\b(?:range|with|define|if|default)\b/.test(action))) return [];
  return actions.flatMap((action) => action.match(/(?<=(?:^|[\s(|])\.)[A-Za-z_]\w*/g) ?? []);
}
