import { useSignal } from "./hooks.ts";
import { Icon } from "./Icon.tsx";
import { isDark, themeChanged, toggleTheme } from "./theme.ts";

export function ThemeButton() {
  useSignal(themeChanged);
  return (
    <button type="button" class="quiet square" aria-label="Dark theme" aria-pressed={isDark()} onClick={toggleTheme}>
      <Icon name="theme" />
    </button>
  );
}
