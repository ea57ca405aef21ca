import type { commonTexts } from '../language/common.js';

type Field = HTMLInputElement;

/** Chinese input methods type ２ for 2. */
function narrow(field: Field): void {
  const text = field.value.normalize('NFKC');
  if (['numeric', 'decimal'].includes(field.inputMode) && text !== field.value) field.value = text;
}

/**
 * For every field of the page: takes full-width digits, and words the browser's refusals in the page's language. A
 * field with a `pattern` says what it wants in its `title`. Returns what ends this.
 */
export function watchFields({ invalid: t }: typeof commonTexts.en): () => void {
  const stop = new AbortController();
  const on = (type: string, listener: (field: Field, event: Event) => void): void =>
    document.addEventListener(type, (event) => listener(event.target as Field, event), {
      capture: true,
      signal: stop.signal,
    });

  on('input', (field, event) => field.inputMode && !(event as InputEvent).isComposing && narrow(field));
  on('compositionend', (field) => field.inputMode && field.dispatchEvent(new Event('input', { bubbles: true })));

  // A message of ours would keep its field invalid, even once another field or the page has put that right.
  const worded = new Set<Field>();
  function forget(): void {
    for (const field of worded) field.setCustomValidity('');
    worded.clear();
  }
  for (const type of ['input', 'click', 'keydown']) on(type, forget);
  on('invalid', (field) => {
    const { validity, value, type, inputMode, title } = field;
    if (validity.customError) return;
    const wanted = type.startsWith('date')
      ? t.time
      : inputMode === 'numeric'
        ? t.whole
        : inputMode
          ? t.number
          : t.other;
    const isBlank = !validity.badInput && (validity.valueMissing || !value.trim());
    field.setCustomValidity(isBlank ? (/select|radio|checkbox/.test(type) ? t.choose : t.blank) : title || wanted);
    worded.add(field);
  });
  return () => stop.abort();
}
