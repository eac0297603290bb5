// Decides which files of a dropped folder to upload, since many are neither audio nor charts.

/** @typedef {import("./upload.js").NamedFile} NamedFile */

const VIDEO = /\.(avi|mpe?g|mp4|m4v|mov|mkv|flv|wmv|webm|ogv)$/i;
const IMAGE_OR_TEXT = /\.(png|jpe?g|gif|bmp|webp|osb|lua|ini|txt|db)$/i;
/** The most files that the server takes in one upload. */
const MAX_FILES = 4000;
const MAX_NAMES_ONLY = 2000;

/**
 * Videos, pictures and texts inside folders are emptied, so that the report can name them without
 * their being sent. Where the list has no room for them all, the videos are kept.
 * @param {NamedFile[]} files
 * @returns {NamedFile[]}
 */
export function withoutExtras(files) {
  /** @param {RegExp} kind */
  const inFolders = (kind) => files.filter(({ name }) => name.includes("/") && kind.test(name));
  const skipped = new Set([...inFolders(VIDEO), ...inFolders(IMAGE_OR_TEXT)]);
  const sent = files.filter((file) => !skipped.has(file));
  const room = Math.min(MAX_NAMES_ONLY, Math.max(0, MAX_FILES - sent.length));
  const named = [...skipped].slice(0, room).map(({ name }) => ({ name, file: new File([], name) }));
  return [...sent, ...named];
}
