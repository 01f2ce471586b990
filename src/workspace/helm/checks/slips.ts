// The mistakes that a template's text shows, as findings.
import { code, type FieldPath, formatPath } from '../../../base';
import type { Site, Slip } from '../../../chart';
import { type Diagnostic, type Location, notice } from '../../findings/diagnostic';
import { linesOf } from '../trace/rendered-template';

const nameOf = (path: FieldPath): string => code(formatPath(path));
const textOf = ({ file, start, end }: Site): string => file.text.slice(start, end);
const locationOf = (site: Site): Location => ({ file: site.file.path ?? '', range: linesOf(site.file).rangeOf(site) });
const changing = (site: Site, newText: string): Diagnostic['fix'] => ({
  title: `Change to ${code(newText)}`,
  edits: [{ ...locationOf(site), newText }],
});

export function slipDiagnostic(slip: Slip): Diagnostic {
  const at = locationOf(slip.at);
  switch (slip.type) {
    case 'context-printed': {
      const { keyword } = slip;
      const hint = keyword ? ' `if` does not move the dot; `with` does.' : '';
      const message = `This prints the chart's whole context, with all of its values.${hint}`;
      return { ...notice('wrong-dot', 'warning', message, at), fix: keyword && changing(keyword, 'with') };
    }
    case 'context-lost': {
      const { control, fields } = slip;
      const message = `Helm fails once this is rendered: inside ${code(control)}, the dot is a value, which has no ${code(textOf(slip.at))}.`;
      const edits = fields.map((each) => ({ ...locationOf(each), newText: `$${textOf(each)}` }));
      return { ...notice('wrong-dot', 'warning', message, at), fix: { title: 'Start from `$`', edits } };
    }
    case 'other-value': {
      const { tested, printed } = slip;
      const message = `The block tests ${nameOf(tested)}, which is never printed, but prints ${nameOf(printed)}, which is not set.`;
      return { ...notice('mismatched-value', 'warning', message, at), fix: changing(slip.at, String(tested.at(-1))) };
    }
    case 'fixed-namespace': {
      const { override, others } = slip;
      const message = `With ${nameOf(override)} set, this object stays in the release's namespace, while ${others.length} others move.`;
      const related = others
        .slice(0, 1)
        .map((each) => ({ ...locationOf(each), message: `This follows it: ${code(textOf(each))}` }));
      return { ...notice('namespace-override-ignored', 'warning', message, at), related };
    }
  }
}
