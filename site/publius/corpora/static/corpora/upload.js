// Sends files as soon as they are chosen or dropped, with the folders that they were in.
(() => {
  const form = document.querySelector("form[data-upload]");
  if (!form) return;
  const zone = form.querySelector(".dropzone");
  const sending = form.querySelector(".sending");
  const refusal = form.querySelector("[data-refusal]");
  const { uploadBytes, uploadFiles } = document.body.dataset;
  const limit = `One upload is limited to ${uploadBytes / 1e6} MB and ${Number(uploadFiles).toLocaleString("en")} files. Send it in parts.`;

  function report(text, share) {
    const [bar, status] = sending.children;
    refusal.hidden = true;
    sending.hidden = false;
    status.textContent = text;
    share === undefined ? bar.removeAttribute("value") : (bar.value = share);
  }

  function refuse(text) {
    sending.hidden = true;
    refusal.hidden = false;
    refusal.textContent = text;
    for (const input of form.querySelectorAll("[type=file]")) {
      input.value = "";
      input.setCustomValidity("");
    }
  }

  function send(chosen) {
    if (!chosen.length) return refuse("There are no files in that.");
    const bytes = chosen.reduce((sum, { file }) => sum + file.size, 0);
    if (bytes > uploadBytes || chosen.length > uploadFiles) return refuse(limit);
    const body = new FormData(form);
    body.delete("files");
    body.set("paths", JSON.stringify(chosen.map(({ path }) => path)));
    for (const { file } of chosen) body.append("files", file);

    const label = `Sending ${chosen.length === 1 ? chosen[0].file.name : `${chosen.length.toLocaleString("en")} files`}`;
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.setRequestHeader("Accept", "application/json");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => report(label, loaded / total);
    request.onerror = () => refuse("The files could not be sent. Is Publius still running?");
    request.onload = () => {
      const { url, error } = request.response ?? {};
      if (url) return location.assign(url);
      const causes = { 413: limit, 507: "The server's disk is full." };
      refuse(error ?? causes[request.status] ?? "The upload was refused. Reload the page and try again.");
    };
    report(label, 0);
    request.send(body);
  }

  async function walk(entry, found) {
    if (found.length > uploadFiles) return;
    if (entry.isFile) {
      const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
      return void found.push({ file, path: entry.fullPath.slice(1) });
    }
    // A folder gives up its entries a hundred at a time.
    const reader = entry.createReader();
    for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
      await Promise.all(batch.map((child) => walk(child, found)));
    }
  }

  const withPaths = (files) => [...files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));
  form.addEventListener("change", ({ target }) => target.files?.length && send(withPaths(target.files)));

  // The whole page takes a drop: a near miss would otherwise open the file in its place.
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || zone.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    zone.classList.remove("over");
    if (!sending.hidden) return;
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.length) return send(withPaths(event.dataTransfer.files));
    report("Looking through the files");
    const found = [];
    try {
      await Promise.all(entries.map((entry) => walk(entry, found)));
    } catch {
      return refuse("The browser could not open one of those files. Try a ZIP of them.");
    }
    send(found.sort((a, b) => (a.path < b.path ? -1 : 1)));
  }, true);

  addEventListener("pageshow", () => (sending.hidden = true));
})();
