import { nodeHost } from '../../src/workspace';
import { helmProgram } from '../conformance/helm';

/** The real host, on which `helm` is of this major version. Nothing, if that is not installed. */
export function hostWithHelm(major: number): typeof nodeHost | undefined {
  const program = helmProgram(major);
  if (program === undefined) return undefined;
  return {
    ...nodeHost,
    start: (command) => nodeHost.start(command.program === 'helm' ? { ...command, program } : command),
  };
}
