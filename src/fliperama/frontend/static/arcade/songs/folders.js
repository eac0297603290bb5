// Decides which files of a dropped folder to upload, since many are neither audio nor charts.

/** @typedef {import("./upload.js").NamedFile} NamedFile */

const VIDEO = /\.(mp4|m4v|mov|3gp|mkv|wmv|webm)$/i;
const UNREAD_VIDEO = /\.(avi|mpe?g|flv|ogv)$/i;
const AUDIO = /\.(mp[23]|og[ga]|opus|flac|wav|aif[fc]?|m4[ab]|aac|wma|mka|weba)$/i;
const CHART = /\.(sm|ssc|osu|dwi|ksf|bm[sel]|qua|tja)$/i;
const IMAGE_OR_TEXT = /\.(png|jpe?g|gif|bmp|webp|osb|lua|ini|txt|db)$/i;
/** The most files that the server takes in one upload. */
const MAX_FILES = 4000;
const MAX_NAMES_ONLY = 2000;

/** @param {NamedFile} file */
const folderOf = ({ name }) => name.slice(0, name.lastIndexOf("/") + 1);

/**
 * Pictures, texts and videos that are no song are emptied inside folders, so that the report can
 * name them without their being sent. Where the list has no room for them all, the videos are kept.
 * A video in or below a folder with a chart and audio is that song's background.
 * @param {NamedFile[]} files
 * @returns {NamedFile[]}
 */
export function withoutExtras(files) {
  /** @param {RegExp} kind */
  const inFolders = (kind) => files.filter(({ name }) => name.includes("/") && kind.test(name));
  const withAudio = new Set(inFolders(AUDIO).map(folderOf));
  const songs = [...new Set(inFolders(CHART).map(folderOf))].filter((at) => withAudio.has(at));
  const backgrounds = inFolders(VIDEO).filter(({ name }) =>
    songs.some((at) => name.startsWith(at)),
  );
  const skipped = new Set([
    ...backgrounds,
    ...inFolders(UNREAD_VIDEO),
    ...inFolders(IMAGE_OR_TEXT),
  ]);
  const sent = files.filter((file) => !skipped.has(file));
  const room = Math.min(MAX_NAMES_ONLY, Math.max(0, MAX_FILES - sent.length));
  const named = [...skipped].slice(0, room).map(({ name }) => ({ name, file: new File([], name) }));
  return [...sent, ...named];
}
