// The toolkit is no longer maintained, so this is the only module that knows of it.
import { provideVSCodeDesignSystem, vsCodeButton, vsCodeCheckbox } from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren, type VNode } from 'preact';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeCheckbox());

interface ButtonProps {
  readonly onClick: () => void;
  readonly secondary?: boolean;
  readonly children: ComponentChildren;
}

export function Button({ onClick, secondary, children }: ButtonProps): VNode {
  return <>{h('vscode-button', { appearance: secondary ? 'secondary' : 'primary', onClick }, children)}</>;
}

interface CheckboxProps {
  readonly checked: boolean;
  readonly onChange: (checked: boolean) => void;
  readonly children: ComponentChildren;
}

export function Checkbox({ checked, onChange, children }: CheckboxProps): VNode {
  const report = ({ target }: Event): void => onChange(target !== null && 'checked' in target && !!target.checked);
  return <>{h('vscode-checkbox', { checked, onChange: report }, children)}</>;
}
