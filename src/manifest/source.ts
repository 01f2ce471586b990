import { countWhile, type FieldPath } from '../base';
import type { Manifest, Origin } from '../kube';
import { Document } from './document';
import { OBJECTS_MAX, PROBLEMS_MAX, SOURCE_SIZE_MAX, TOO_LARGE, TOO_MANY_DOCUMENTS, TOO_MANY_PROBLEMS } from './limits';
import { fieldAt, type Part } from './locate';
import { fatal, type Problem } from './problem';
import { split } from './split';
import { contentStart, Lines, type Position, type Range, shifted, type Span } from './text';

/** A document, with its span in the source. */
export interface Section extends Span {
  readonly document: Document;
  readonly manifests: readonly Manifest[];
}

export interface Field {
  readonly origin: Origin;
  /** Missing between the fields of the map or list that `origin` names. */
  readonly part?: Part;
  readonly range: Range;
}

/** A text as kubectl reads it. Values are read at once, and positions on demand. */
export class Source {
  readonly id: string;
  readonly text: string;
  /** The documents that hold more than comments. `Origin.document` is an index into these. */
  readonly sections: Section[] = [];
  /** Every object that can be read, also after a problem. */
  readonly manifests: Manifest[] = [];
  /** The objects that kubectl gets to send: those before the first problem that stops the file. */
  readonly sent: Manifest[] = [];
  readonly problems: Problem[] = [];
  #stopped = false;
  #refusals = 0;
  #lines: Lines | undefined;

  /** Documents that `previous` holds unchanged are not parsed again, and keep their objects' identity. */
  constructor(id: string, text: string, previous?: Source) {
    this.id = id;
    this.text = text;
    const chunks = text.length > SOURCE_SIZE_MAX ? undefined : split(text);
    if (!chunks || chunks.length > OBJECTS_MAX + 1) {
      this.#report(fatal('input-limit', chunks ? TOO_MANY_DOCUMENTS : TOO_LARGE, NOWHERE));
      return;
    }
    const known = new Map(previous?.sections.map((section) => [section.document.text, section]));
    for (const { start, end, format, problem } of chunks) {
      if (this.#refusals > PROBLEMS_MAX) {
        this.#report(fatal('input-limit', TOO_MANY_PROBLEMS, { start, end: start }));
        break;
      }
      const slice = text.slice(start, end);
      const before = known.get(slice);
      if (problem) this.#stopped = true;
      if (contentStart(slice) >= 0) {
        const document = before?.document.format === format ? before.document : new Document(slice, format);
        this.#add({ start, end }, document, before);
      }
      if (problem) this.#report(problem);
    }
  }

  get lines(): Lines {
    return (this.#lines ??= new Lines(this.text));
  }

  /** Without its line break. */
  lineAt(line: number): string {
    const { start, end } = this.lines.spanOfLine(line);
    return this.text.slice(start, end);
  }

  /** By default a scalar's value, or the key of a map or list. What is not written marks its nearest ancestor. */
  rangeOf({ document, path, part }: { document: number; path: FieldPath; part?: Part }): Range {
    const section = this.sections[document];
    return this.lines.rangeOf(section ? shifted(section.document.markOf(path, part), section.start) : NOWHERE);
  }

  /** A scalar as it is typed, if that takes one line. */
  spellingOf(at: { document: number; path: FieldPath; part?: Part }): string {
    const { start, end } = this.rangeOf(at);
    return this.lineAt(start.line).slice(start.character, end.character);
  }

  /** The sections that have text within the span, or that start at its end. */
  sectionsAt({ start, end }: Span): Section[] {
    const { sections } = this;
    return sections.slice(
      countWhile(sections, (each) => each.end <= start),
      countWhile(sections, (each) => each.start <= end),
    );
  }

  fieldAt(position: Position): Field | undefined {
    const offset = this.lines.offsetAt(position);
    const document = this.sections.findLastIndex(({ start, end }) => start <= offset && offset <= end);
    const section = this.sections[document];
    if (!section?.document.tree) return undefined;
    const { path, part, ...span } = fieldAt(section.document.tree, offset - section.start);
    return {
      origin: { source: this.id, document, path },
      part,
      range: this.lines.rangeOf(shifted(span, section.start)),
    };
  }

  #add({ start, end }: Span, document: Document, before: Section | undefined): void {
    const entries = document.entries();
    for (const { fix, ...problem } of Array.isArray(entries) ? document.problems : [...document.problems, entries]) {
      const edits = fix?.edits.map((edit) => shifted(edit, start)) ?? [];
      this.#report({ ...shifted(problem, start), fix: fix && { ...fix, edits } });
    }
    const index = this.sections.length;
    const origin = before?.document === document ? before.manifests[0]?.origin : undefined;
    const manifests =
      before && origin?.document === index && origin.source === this.id
        ? before.manifests
        : (Array.isArray(entries) ? entries : []).map(({ body, path }) => ({
            body,
            origin: { source: this.id, document: index, path },
          }));
    this.sections.push({ start, end, document, manifests });
    for (const manifest of manifests) {
      this.manifests.push(manifest);
      if (!this.#stopped) this.sent.push(manifest);
    }
  }

  #report(problem: Problem): void {
    this.problems.push(problem);
    if (problem.stops) this.#refusals++;
    if (problem.stops === 'file') this.#stopped = true;
  }
}

const NOWHERE: Span = { start: 0, end: 0 };
