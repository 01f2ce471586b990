// Models SourceIgnoreFilter() in artifact/storage/archive.go and sourceignore/sourceignore.go of fluxcd/pkg.
import ignore from 'ignore';
import { ensure, memoize, memoizeRecent } from '../../../base';
import type { Layout } from '../../discovery/layout';
import { ancestry, child, isWithin, parentOf } from '../../io/paths';
import type { View } from '../../io/view';
import type { ExpansionContext } from '../expansion';

const ALWAYS = ['.git/', '.gitignore', '.gitmodules', '.gitattributes'];
/** These hold only while the user gives no pattern. */
const BY_DEFAULT = [
  ...['*.jpg', '*.jpeg', '*.gif', '*.png', '*.wmv', '*.flv', '*.tar.gz', '*.zip', '.github/', '.circleci/'],
  ...['.travis.yml', '.gitlab-ci.yml', 'appveyor.yml', '.drone.yml', 'cloudbuild.yaml', 'codeship-services.yml'],
  ...['codeship-steps.yml', '.goreleaser.yml', '.sops.yaml', '.flux.yaml'],
];

interface Pattern {
  readonly excludes: boolean;
  readonly fits: (path: string) => boolean;
}

type Rule = Pattern & { readonly folder: string };

/**
 * `patterns` is the source's `spec.ignore`. Unlike in git, the last pattern that fits a file or a folder above it
 * decides, so a file in an excluded folder can be let back in.
 */
export function ignoreRules({ layout }: ExpansionContext, top: string, patterns: string): (file: string) => boolean {
  return ensure(knownRules(layout), `${top}\0${patterns}`, () => rulesOf(layout.view, top, patterns));
}

/** The rules are read through the layout's view, so it lasts no longer than they do. */
const knownRules = memoize<Layout, Map<string, (file: string) => boolean>>(() => new Map());

function rulesOf(view: View, top: string, patterns: string): (file: string) => boolean {
  const writtenIn = (folder: string): Rule[] => {
    const file = child(folder, '.sourceignore');
    const text = isWithin(folder, top) && view.entry(file) && view.text(file);
    return typeof text === 'string' ? rulesIn(text, folder) : [];
  };
  const rulesOver = (folder: string): Rule[] => {
    const own = [...[...ancestry(folder)].reverse().flatMap(writtenIn), ...rulesIn(patterns, top)];
    return [...rulesIn((own.length > 0 ? ALWAYS : [...ALWAYS, ...BY_DEFAULT]).join('\n'), top), ...own];
  };
  const byFolder = new Map<string, readonly Rule[]>();
  return (file) => {
    const rules = isWithin(file, top) ? ensure(byFolder, parentOf(file), rulesOver) : [];
    return rules.findLast(({ fits, folder }) => fits(file.slice(child(folder, '').length)))?.excludes ?? false;
  };
}

function rulesIn(text: string, folder: string): Rule[] {
  return patternsIn(text).map((pattern) => ({ ...pattern, folder }));
}

const patternsIn = memoizeRecent((text: string): Pattern[] =>
  text
    .split(/\r?\n/)
    .filter((line) => /^[^#]/.test(line.trim()))
    .map((line) => {
      const pattern = ignore({ ignorecase: false, allowRelativePaths: true }).add(line.replace(/^!/, ''));
      return { excludes: !line.startsWith('!'), fits: (path) => pattern.ignores(path) };
    }),
);
