import type { Site } from '../../../chart';
import type { Location } from '../../findings/diagnostic';
import { linesOf } from '../trace/rendered-template';

/** For a site in a file that the user can open. */
export function locationOf(site: Site): Location {
  return { file: site.file.path ?? '', range: linesOf(site.file).rangeOf(site) };
}
