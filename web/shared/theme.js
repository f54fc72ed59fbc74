// Light or dark: the system's choice, unless the reader asks for the other.

import { find } from "#shared/dom";

export function offerThemes() {
  const { style } = document.documentElement;
  find(document, "button.theme", HTMLButtonElement).addEventListener("click", () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  });
}
