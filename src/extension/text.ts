/** Labels read `$(name)` as an icon, and a user's folder may be called that. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}
