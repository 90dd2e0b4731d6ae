// Gets files from the picker, from a drop and from the server.
import type { Files } from "wayfare/readers";

type Named = [name: string, blob: Blob];

async function contents(blobs: Named[]): Promise<Files> {
  const read = async ([name, blob]: Named) => [name, await blob.arrayBuffer()] as const;
  return Object.fromEntries(await Promise.all(blobs.map(read)));
}

export function picked(files: Iterable<File>): Promise<Files> {
  return contents([...files].map((file) => [file.name, file]));
}

async function within(entry: FileSystemEntry): Promise<Named[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    return [[entry.fullPath.slice(1), file]];
  }
  const [reader, found] = [(entry as FileSystemDirectoryEntry).createReader(), [] as Named[][]];
  for (;;) {
    // A folder is listed a part at a time.
    const part = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (part.length === 0) return found.flat();
    found.push(
      ...(await Promise.all(part.filter(({ name }) => !name.startsWith(".")).map(within))),
    );
  }
}

/** Dropped files, and all that is in dropped folders. */
export async function dropped({ items, files }: DataTransfer): Promise<Files> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return picked(files);
  return contents((await Promise.all(entries.map(within))).flat());
}

export async function fetched(addresses: Record<string, string>): Promise<Files> {
  const get = async ([name, address]: [string, string]): Promise<Named> => {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${name}: the server answered ${response.status}`);
    return [name, await response.blob()];
  };
  return contents(await Promise.all(Object.entries(addresses).map(get)));
}
