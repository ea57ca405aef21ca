import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';

/** The browser's own popover, which closes on Escape or a click outside. A button in it closes it too. */
export function Menu(props: { name: ComponentChildren; kind?: string; children: ComponentChildren }): JSX.Element {
  const id = useId();
  return (
    <div class={`menu ${props.kind ?? ''}`}>
      <button type="button" class="unfolds" popovertarget={id}>
        {props.name}
      </button>
      <div
        id={id}
        popover="auto"
        class="card"
        // Before the button acts, so that a dialog which it opens gives the focus back to the menu's own button.
        onClickCapture={({ target, currentTarget: menu }) => {
          if (!(target as Element).closest('button')) return;
          menu.hidePopover();
          (menu.previousElementSibling as HTMLElement).focus();
        }}
      >
        {props.children}
      </div>
    </div>
  );
}
