import { useEffect, useState } from "preact/hooks";

interface Props {
  label: string;
  text: () => string;
  onCopied?: () => void;
  /** Called when the browser keeps the clipboard from the page, as it does on plain http. */
  onRefused: () => void;
}

export function CopyButton({ label, text, onCopied, onRefused }: Props) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text());
    setCopied(true);
    onCopied?.();
  };
  return (
    <button type="button" class="primary copy" aria-live="polite" onClick={() => copy().catch(onRefused)}>
      {copied ? "Copied" : label}
    </button>
  );
}
