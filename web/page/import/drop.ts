async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // Each call gives only the next hundred or so.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return entries;
    for (const entry of some) entries.push(entry);
  }
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isDirectory) {
    return (await Promise.all((await entriesOf(entry as FileSystemDirectoryEntry)).map(filesIn))).flat();
  }
  const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
  // Named by its path, as not every browser gives a dropped file a relative one.
  return [new File([file], entry.fullPath.slice(1))];
}

/** The files that were dropped, and those inside any folders. Call it during the event, after which a drop is empty. */
export async function filesOfDrop({ items }: DataTransfer): Promise<File[]> {
  const walks = Array.from(items, (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesIn(entry);
    return file ? [file] : [];
  });
  return (await Promise.all(walks)).flat();
}
