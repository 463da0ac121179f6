const PATIENCE_MS = 60_000;

function render({ model, el }) {
  const make = (tag, values) => el.appendChild(Object.assign(document.createElement(tag), values));
  const button = make("button", { className: "jupyter-button", textContent: model.get("description") });
  const input = make("input", { type: "file", multiple: model.get("multiple"), hidden: true });
  const note = make("span", { className: "eq-small", role: "status" });
  el.classList.add("eq-uploader");
  let received = () => {};
  model.on("msg:custom", () => received());

  const send = (message, buffers) =>
    new Promise((resolve, reject) => {
      received = resolve;
      setTimeout(reject, PATIENCE_MS, new Error("Python does not answer"));
      model.send(message, undefined, buffers);
    });

  async function upload(files) {
    const total = files.reduce((sum, file) => sum + file.size, 0);
    const step = model.get("piece_bytes");
    const most = model.get("most_megabytes");
    if (total > most * 1e6) throw new Error(`the limit is ${most} MB. Give the file's path instead`);
    let sent = 0;
    await send({ kind: "start" });
    for (const file of files) {
      await send({ kind: "file", name: file.name });
      for (let start = 0; start < file.size; start += step) {
        const piece = await file.slice(start, start + step).arrayBuffer();
        await send({ kind: "piece" }, [piece]);
        sent += piece.byteLength;
        note.textContent = `${Math.round((100 * sent) / total)}%`;
      }
    }
    await send({ kind: "end" });
  }

  button.onclick = () => input.click();
  input.onchange = async () => {
    if (!input.files.length) return;
    button.disabled = true;
    try {
      await upload([...input.files]);
      note.textContent = "";
    } catch (error) {
      note.textContent = `Not uploaded: ${error.message}.`;
    }
    input.value = "";
    button.disabled = false;
  };
}

export default { render };
