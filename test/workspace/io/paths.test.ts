import { describe, expect, test } from 'vitest';
import { normalize, relative, resolve, Workspace } from '../../../src/workspace';
import { brief } from '../../support/folder';
import { block } from '../../support/manifests';
import { MemoryHost } from '../../support/memory-host';

describe('Windows', () => {
  test('a path has one spelling', () => {
    expect(normalize('C:\\Repo\\k8s\\..\\a.yaml')).toBe('c:/Repo/a.yaml');
    expect(resolve('c:/Repo', '..\\b')).toBe('c:/b');
    expect(normalize('\\\\server\\share\\a')).toBe('//server/share/a');
    expect([relative('c:/Repo', 'c:/Repo/a/b'), relative('c:/Repo', 'd:/a')]).toEqual(['a/b', 'd:/a']);
  });

  test('a workspace on a drive is checked', () => {
    const workspace = new Workspace({
      host: new MemoryHost({ 'c:/repo/a.yaml': block.configMap('a') }),
      roots: ['C:\\repo'],
      trusted: true,
    });
    workspace.setBuffer('C:\\repo\\a.yaml', block.configMap('A'));
    expect(brief(workspace.check(workspace.editor.activeSet('C:\\repo\\a.yaml')).diagnostics, 'c:/repo')).toEqual([
      'a.yaml:4 error invalid-field',
    ]);
  });
});
