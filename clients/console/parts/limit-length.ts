/** Does what `maxlength` would, but counts code points as the API does, so that an emoji is one. Call it on input. */
export function limitLength(field: HTMLInputElement | HTMLTextAreaElement, maxChars: number): string {
  const excess = [...field.value].length - maxChars;
  if (excess > 0) {
    const caret = field.selectionEnd ?? field.value.length;
    const kept = [...field.value.slice(0, caret)].slice(0, -excess).join('');
    field.setRangeText('', kept.length, caret, 'end');
  }
  return field.value;
}
