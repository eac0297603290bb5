// The drop zone: takes files or folders from anywhere on the page, and follows them to their job.

import { find, setText } from "../dom.js";
import { gettext } from "../i18n.js";
import { withoutExtras } from "./folders.js";
import { Upload } from "./upload.js";

const zone = find("#drop", HTMLFormElement);
const picker = find("#files", HTMLInputElement);
const folderPicker = find("#folder", HTMLInputElement);
const sending = find(".sending", HTMLElement, zone);
const bar = find("progress", HTMLProgressElement, zone);
const status = find("[role=status]", HTMLElement, zone);
/** @type {Upload | null} */
let upload = null;

/** @param {import("./upload.js").NamedFile[]} files */
async function send(files) {
  if (upload) return;
  if (files.length === 0)
    return showStatus(gettext("There is no song in that. Drop a file or a folder."));
  const token = String(new FormData(zone).get("csrfmiddlewaretoken"));
  upload = new Upload(zone.action, token, showProgress);
  showProgress(
    0,
    files.reduce((sum, { file }) => sum + file.size, 0),
  );
  sending.hidden = false;
  showStatus(gettext("Sending…"), false);
  zone.scrollIntoView({ block: "nearest" });
  try {
    const url = await upload.send(files);
    showStatus("");
    upload = null;
    location.assign(url);
  } catch (error) {
    showStatus(error instanceof Error && error.name !== "AbortError" ? error.message : "");
    upload?.cancel();
    upload = null;
  }
  sending.hidden = true;
  picker.value = folderPicker.value = "";
}

/** @type {(sentBytes: number, allBytes: number) => void} */
function showProgress(sentBytes, allBytes) {
  bar.value = sentBytes / Math.max(1, allBytes);
  const [sent, all] = [sentBytes, allBytes].map((bytes) => Math.ceil(bytes / 2 ** 20));
  setText(find("span", HTMLElement, sending), `${sent} / ${all} MB`);
}

/** @type {(text: string, isError?: boolean) => void} */
function showStatus(text, isError = true) {
  setText(status, text);
  status.classList.toggle("error", isError && text !== "");
}

/** @type {(entry: FileSystemEntry) => Promise<import("./upload.js").NamedFile[]>} */
async function filesIn(entry) {
  if (entry.isFile) {
    const leaf = /** @type {FileSystemFileEntry} */ (entry);
    /** @type {File} */
    const file = await new Promise((resolve, reject) => leaf.file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/** @param {DataTransfer} dropped */
function onDrop(dropped) {
  const found = [...dropped.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : file ? [{ name: file.name, file }] : [];
  });
  Promise.all(found).then(
    (files) => send(withoutExtras(files.flat())),
    () => showStatus(gettext("The browser could not read that folder. Zip it, and drop the zip.")),
  );
}

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("aimed", type === "dragover");
    if (type === "drop") onDrop(event.dataTransfer);
  });
}
picker.onchange = () => send([...(picker.files ?? [])].map((file) => ({ name: file.name, file })));
folderPicker.onchange = () => {
  const files = [...(folderPicker.files ?? [])];
  send(withoutExtras(files.map((file) => ({ name: file.webkitRelativePath, file }))));
};
zone.onreset = () => upload?.cancel();
addEventListener("beforeunload", (event) => upload && event.preventDefault());
addEventListener("pagehide", () => upload?.cancel());
