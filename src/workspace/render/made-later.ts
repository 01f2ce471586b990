import { chartIn } from '../discovery/chart';
import type { KustomizeTree } from '../discovery/kustomization';
import { isIgnoredByGit } from '../discovery/scan';
import { ancestry, child, nameOf, parentOf } from '../io/paths';
import type { View } from '../io/view';

const SCRIPT = /\.(?:sh|bash|ps1|mk)$|^(?:Makefile|[Jj]ustfile|Taskfile\.ya?ml)$/;
const SCRIPT_LEVELS_MAX = 4;

/** Whether a file that a kustomization lacks is, to all appearances, put there just before the build. */
export function isMadeLater(view: View, { file, path, target }: KustomizeTree['missing'][number]): boolean {
  const holdsSecrets = path[0] === 'secretGenerator' || path.includes('envs');
  const awaitsHelm = chartIn(view, parentOf(file)) !== undefined;
  return holdsSecrets || awaitsHelm || isIgnoredByGit(view, target) || isNamedByScript(view, target);
}

/** A script beside the file may give its bare name. One further up must give its folder too. */
function isNamedByScript(view: View, file: string): boolean {
  const home = parentOf(file);
  return [...ancestry(home)].slice(0, SCRIPT_LEVELS_MAX).some((folder) => {
    const mention = folder === home ? nameOf(file) : `${nameOf(home)}/${nameOf(file)}`;
    return view.list(folder)?.some(({ name }) => {
      const text = SCRIPT.test(name) ? view.text(child(folder, name)) : undefined;
      return typeof text === 'string' && text.split(/[\s"'=>]+/).some((word) => `/${word}`.endsWith(`/${mention}`));
    });
  });
}
