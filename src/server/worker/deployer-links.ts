// Where a deployer's paths and references lead.
import { groupsOf } from '../../base';
import type { Location, SetResult } from '../../workspace';
import { type Converter, startKeyOf } from './convert';
import type { Annotations, RangeLink } from './messages';

/** A path leads to the top of a file, and a reference to an object's name. */
export function deployerLinks(
  { links }: SetResult,
  file: string,
  convert: Converter,
): Required<Pick<Annotations, 'definitions' | 'references' | 'paths'>> {
  const all = links?.() ?? [];
  const isPath = ({ to: { range } }: { to: Location }): boolean => range.end.line + range.end.character === 0;
  const inFile = (pairs: typeof all): RangeLink[] =>
    groupsOf(
      pairs.filter(({ from }) => from.file === file),
      ({ from }) => startKeyOf(from),
    ).map((group) => ({ range: group[0].from.range, targets: group.map(({ to }) => convert.location(to)) }));
  return {
    definitions: inFile(all),
    references: inFile(all.flatMap((link) => (isPath(link) ? [] : { from: link.to, to: link.from }))),
    paths: inFile(all.filter(isPath)),
  };
}
