export function numberCell(value: number | undefined): string {
  return value === undefined || Number.isNaN(value) ? "" : String(Number(value.toPrecision(9)));
}

/** A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first. */
export function textCell(text: string): string {
  // Where the list separator is a semicolon or a tab, a cell also starts after one of those.
  const inert = text.replace(/(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "'");
  return /[",;\t\r\n]|^\s|\s$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
