import { deepEqual } from '../../base';
import { Source } from '../../manifest';
import { checkSource, type Diagnostic, type FileContext } from '../../workspace';
import { pathOf } from '../uris';
import type { OpenText } from './messages';
import { checkScenario } from './scenario';

/**
 * Checks a document by its text alone. It keeps each parsed text, so that an edit parses only one YAML document again.
 */
export class TextChecker {
  readonly #sources = new Map<string, Source>();
  readonly #contexts = new Map<string, FileContext | undefined>();

  check({ uri, text, isScenario }: OpenText, context?: FileContext): Diagnostic[] {
    const path = pathOf(uri);
    return isScenario
      ? checkScenario(path, text, context)
      : checkSource(this.parse(uri, text), this.#kept(uri, context));
  }

  /** Each message brings a copy, and results are kept by identity. */
  #kept(uri: string, context: FileContext | undefined): FileContext | undefined {
    if (!deepEqual(this.#contexts.get(uri), context)) this.#contexts.set(uri, context);
    return this.#contexts.get(uri);
  }

  forget(uri: string): void {
    this.#sources.delete(uri);
    this.#contexts.delete(uri);
  }

  parse(uri: string, text: string): Source {
    const known = this.#sources.get(uri);
    const source = known?.text === text ? known : new Source(pathOf(uri), text, known);
    this.#sources.set(uri, source);
    return source;
  }
}
