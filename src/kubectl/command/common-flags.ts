import { choice, duration, integer, text, toggle, type Flag } from './flags';

export const NAMESPACE = text('namespace,n', 'The namespace of this command.');
export const ALL_NAMESPACES = toggle('all-namespaces,A', 'Look in every namespace.');
export const SELECTOR = text('selector,l', 'Only objects with these labels.');
export const FIELD_SELECTOR = text('field-selector', 'Only objects with these fields.');
export const NO_HEADERS = toggle('no-headers', 'Leave out the row of headers.');
export const ALL = toggle('all', 'Every object of the kind.');
export const LOCAL = toggle('local', 'Print the edited file, and leave the cluster alone.');
export const RECORD = toggle('record', 'Keep this command as the cause of the change.');
export const FIELD_MANAGER = text('field-manager', 'The name under which fields are owned.');
export const SAVE_CONFIG = toggle('save-config', 'Keep the object as its last applied configuration.');
export const TIMEOUT = duration('timeout', 'How long to wait.');
export const GRACE_PERIOD = integer('grace-period', 'Seconds that a pod gets to stop.');
export const DRY_RUN = choice('dry-run', 'Change nothing.', ['client', 'server', 'none', 'true', 'false'], 'client');
export const VALIDATE = choice(
  'validate',
  'What to do about unknown fields.',
  ['strict', 'warn', 'ignore', 'true', 'false'],
  'strict',
);

export const FILES: readonly Flag[] = [
  text('filename,f', 'A file, a folder, or `-` for a heredoc.'),
  toggle('recursive,R', 'Read folders within folders.'),
];
export const INPUT: readonly Flag[] = [...FILES, text('kustomize,k', 'A folder to render with Kustomize.')];

export const DELETION: readonly Flag[] = [
  choice(
    'cascade',
    'What becomes of dependents.',
    ['background', 'foreground', 'orphan', 'true', 'false'],
    'background',
  ),
  toggle('wait', 'Return only when the objects are gone.'),
  GRACE_PERIOD,
  TIMEOUT,
];

export const FORMATS = ['name', 'json', 'yaml', 'jsonpath=', 'jsonpath-as-json='];
export const MANAGED_FIELDS = toggle('show-managed-fields', 'Keep `managedFields` in JSON and YAML.');
export const OUTPUT: readonly Flag[] = [choice('output,o', 'How to print objects.', FORMATS), MANAGED_FIELDS];

/** What every verb that writes takes. */
export const WRITING: readonly Flag[] = [DRY_RUN, FIELD_MANAGER, ...OUTPUT];
