import { code, type FieldPath, type JsonObject, list, named, nearest } from '../../base';
import { hookEventsOf } from '../../delivery';
import { APPLICATION, labelsAt, listAt, type Manifest, within, writtenRefOf } from '../../kube';
import { changeTo } from '../fixes/proposals';
import { type Report, rule } from './rule';

const PREFIX = 'argocd.argoproj.io/';
const ANNOTATIONS = ['hook', 'hook-delete-policy', 'sync-options', 'sync-wave'];

/** As NewHookType() and NewHookDeletePolicy() in gitops-engine/pkg/sync/common/types.go of argoproj/argo-cd. */
const HOOKS = ['PreSync', 'Sync', 'PostSync', 'SyncFail', 'PreDelete', 'PostDelete', 'Skip'];
const DELETE_POLICIES = ['BeforeHookCreation', 'HookSucceeded', 'HookFailed'];

/** By value, the keys of the options that differ from the default. Argo CD compares an option as one exact text. */
const OPTIONS = new Map([
  ['false', ['Prune', 'Delete', 'Validate']],
  ['confirm', ['Prune', 'Delete']],
  [
    'true',
    [
      ...['ApplyOutOfSyncOnly', 'CreateNamespace', 'FailOnSharedResource', 'Force', 'PruneLast', 'Replace'],
      ...['RespectIgnoreDifferences', 'ServerSideApply', 'SkipDryRunOnMissingResource'],
    ],
  ],
]);

export const syncSettingIgnored = rule('sync-setting-ignored', 'install', function* (trial) {
  for (const manifest of trial.input.manifests) {
    for (const [key, text] of Object.entries(labelsAt(manifest.body, 'metadata', 'annotations')))
      if (key.startsWith(PREFIX) && !text.includes('${')) yield* inAnnotation(manifest, key, text);
    if (writtenRefOf(manifest.body).kind === APPLICATION) yield* inSyncPolicy(manifest);
  }
});

function* inAnnotation(manifest: Manifest, key: string, text: string): Iterable<Report> {
  const { body, origin } = manifest;
  const [name, path] = [key.slice(PREFIX.length), ['metadata', 'annotations', key]];
  const at = within(origin, ...path);
  const items = text.split(',').flatMap((item) => item.trim() || []);
  const meantName = ANNOTATIONS.includes(name) ? undefined : nearest(name, ANNOTATIONS);
  if (meantName) {
    const message = `Argo CD does not read ${code(key)}. Did you mean ${code(PREFIX + meantName)}?`;
    yield { at: { ...at, part: 'key' }, effect: 'harms', message };
  }
  if (name === 'sync-wave' && !/^(?:[+-]?\d+)?$/.test(text))
    yield { at, effect: 'harms', message: `Argo CD ignores the wave ${code(text)}, which is no whole number.` };
  for (const item of items) {
    if (name === 'hook' && !HOOKS.includes(item)) yield unknownHook(manifest, path, text, item, isSent(body, items));
    const meant =
      name === 'sync-options'
        ? meantOption(item)
        : name === 'hook-delete-policy' && !DELETE_POLICIES.includes(item) && nearestWord(item, DELETE_POLICIES);
    if (meant) yield misspelt(manifest, path, text, item, meant);
  }
}

function* inSyncPolicy(manifest: Manifest): Iterable<Report> {
  const path = ['spec', 'syncPolicy', 'syncOptions'];
  for (const [i, option] of listAt(manifest.body, ...path).entries()) {
    if (typeof option !== 'string') continue;
    const meant = meantOption(option);
    if (/=.*,.*=/.test(option)) {
      const message = `Argo CD ignores ${code(option)}. Here, each option is an item of its own.`;
      yield { at: within(manifest.origin, ...path, i), effect: 'harms', message };
    } else if (meant) yield misspelt(manifest, [...path, i], option, option, meant);
  }
}

function meantOption(option: string): string | undefined {
  const [key = '', written = ''] = option.split(/[=:]/).map((each) => each.trim());
  const value = meantValue(written.toLowerCase().replace(/^["']|["']$/g, ''));
  const keys = OPTIONS.get(value) ?? [];
  const meant = keys.includes(key) ? key : nearest(key, keys);
  return meant === undefined || option === `${meant}=${value}` ? undefined : `${meant}=${value}`;
}

/** An option with no value is meant to be on. */
function meantValue(value: string): string {
  if (OPTIONS.has(value)) return value;
  if (['', 'yes', 'on', 'enabled'].includes(value)) return 'true';
  return ['no', 'off', 'disabled'].includes(value) ? 'false' : (nearest(value, OPTIONS.keys()) ?? value);
}

/** Helm writes the same words with hyphens. */
function nearestWord(word: string, words: readonly string[]): string | undefined {
  const joined = word.replaceAll('-', '');
  return words.includes(joined) ? joined : nearest(joined, words);
}

/** Models IsHook() and Types() in gitops-engine/pkg/sync/hook/hook.go: a hook with no known phase runs in none. */
function isSent(body: JsonObject, hooks: readonly string[]): boolean {
  return hooks.some((hook) => HOOKS.includes(hook)) || hookEventsOf(body).length > 0;
}

/** `item` is one of those that the field's `text` lists. */
function misspelt({ origin }: Manifest, path: FieldPath, text: string, item: string, meant: string): Report {
  const at = within(origin, ...path);
  const message = `Argo CD ignores ${code(item)}. Did you mean ${code(meant)}?`;
  return { at, effect: 'harms', message, proposals: changeTo(text.replace(item, meant), at) };
}

function unknownHook(manifest: Manifest, path: FieldPath, text: string, item: string, runs: boolean): Report {
  const meant = nearestWord(item, HOOKS);
  const consequence = runs ? '' : `, so it never applies ${named(writtenRefOf(manifest.body))}`;
  const hint = meant ? `Did you mean ${code(meant)}?` : `It has ${list(HOOKS.map(code))}.`;
  const at = within(manifest.origin, ...path);
  return {
    at,
    effect: 'harms',
    message: `Argo CD has no hook ${code(item)}${consequence}. ${hint}`,
    proposals: changeTo(meant && text.replace(item, meant), at),
  };
}
