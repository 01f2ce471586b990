// The mistakes that a template's text shows, as findings.
import { code, count, type FieldPath, formatPath, list } from '../../../base';
import { type Site, type Slip, textOf } from '../../../chart';
import { type Diagnostic, notice } from '../../findings/diagnostic';
import { locationInOwnFile } from '../sites';

const nameOf = (path: FieldPath): string => code(formatPath(path));
const changing = (site: Site, newText: string): Diagnostic['fix'] => ({
  title: `Change to ${code(newText)}`,
  edits: [{ ...locationInOwnFile(site), newText }],
});

export function slipDiagnostic(slip: Slip): Diagnostic {
  const at = locationInOwnFile(slip.at);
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
      const edits = fields.map((each) => ({ ...locationInOwnFile(each), newText: `$${textOf(each)}` }));
      return { ...notice('wrong-dot', 'warning', message, at), fix: { title: 'Start from `$`', edits } };
    }
    case 'context-withheld': {
      const { field, dot } = slip;
      const message = `Helm fails once this is rendered: the helper is handed a value, which has no ${code(textOf(field))}.`;
      const related =
        field.file.path === undefined ? [] : [{ ...locationInOwnFile(field), message: 'It is asked for here.' }];
      return { ...notice('wrong-dot', 'warning', message, at), related, fix: dot && changing(dot, '$') };
    }
    case 'undefined-helper': {
      const hint = slip.meant === undefined ? '' : ` Did you mean ${code(slip.meant)}?`;
      const message = `Helm fails once this is rendered: no template defines ${code(slip.name)}.${hint}`;
      return notice('render-failed', 'warning', message, at);
    }
    case 'missing-map': {
      const message = `Helm fails once this is rendered: the values have no ${nameOf(slip.missing)}.`;
      return notice('render-failed', 'warning', message, at);
    }
    case 'misspelt-value': {
      const { read, meant } = slip;
      const message = `${nameOf(read)} is not set. The values have ${nameOf(meant)}.`;
      const key = String(meant.at(-1));
      return {
        ...notice('mismatched-value', 'warning', message, at),
        fix: /^\w+$/.test(key) ? changing(slip.at, key) : undefined,
      };
    }
    case 'switch-ignored': {
      const message = `${nameOf(slip.tested)} is a map that is never empty, so this block is on although ${nameOf([...slip.tested, 'enabled'])} is false.`;
      return notice('mismatched-value', 'warning', message, at);
    }
    case 'copied-block': {
      const message = `The block tests ${nameOf(slip.tested)}, but prints ${nameOf(slip.printed)} in its place.`;
      return notice('mismatched-value', 'warning', message, at);
    }
    case 'stuck-switch': {
      const message = `Setting ${nameOf(slip.path)} to \`false\` does nothing here: \`default\` takes that for empty, and gives \`true\`.`;
      return notice('unused-value', 'warning', message, at);
    }
    case 'forgotten-value': {
      const { paths, kind, otherKind, read } = slip;
      const message = `This ${kind} ignores ${list(paths.map(nameOf))}, which the ${otherKind} that the chart offers in its place reads.`;
      const related =
        read.file.path === undefined
          ? []
          : [{ ...locationInOwnFile(read), message: `The ${otherKind} reads it here.` }];
      return { ...notice('unused-value', 'warning', message, at), related };
    }
    case 'argument-count': {
      const { verbs, given } = slip;
      const message = `This format takes ${count(verbs, 'argument')} and gets ${given}, so the text will hold ${code(verbs > given ? '%!s(MISSING)' : '%!(EXTRA …)')}.`;
      return notice('garbled-printf', 'warning', message, at);
    }
    case 'argument-type': {
      const message = `${code(`%${slip.verb}`)} does not fit the type of this value, so the text will hold ${code(`%!${slip.verb}(…)`)}. \`%v\` fits any.`;
      return notice('garbled-printf', 'warning', message, at);
    }
    case 'strict-bound': {
      const message = `On EKS and GKE this is false, whatever the version: their versions have a suffix, and so count as pre-releases.`;
      return {
        ...notice('version-check-fails', 'warning', message, at),
        fix: changing(slip.at, `${textOf(slip.at)}-0`),
      };
    }
    case 'other-value': {
      const { tested, printed } = slip;
      const message = `The block tests ${nameOf(tested)}, which is never printed, but prints ${nameOf(printed)}, which is not set.`;
      return { ...notice('mismatched-value', 'warning', message, at), fix: changing(slip.at, String(tested.at(-1))) };
    }
    case 'fixed-namespace':
    case 'stale-namespace': {
      const { override, others } = slip;
      const effect =
        slip.type === 'fixed-namespace'
          ? `this object stays in the release's namespace, while ${others.length} others move`
          : `this still names the release's namespace, while ${others.length} objects move out of it`;
      const cause =
        override.length > 0 ? `With ${nameOf(override)} set` : "If the chart's helper gives another namespace";
      const message = `${cause}, ${effect}.`;
      const related = others
        .slice(0, 1)
        .map((each) => ({ ...locationInOwnFile(each), message: `This follows it: ${code(textOf(each))}` }));
      return { ...notice('namespace-override-ignored', 'warning', message, at), related };
    }
  }
}
