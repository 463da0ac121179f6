// On the model, not the view, so that a panel shown twice saves a file once.
function initialize({ model }) {
  model.on("msg:custom", ({ name }, buffers) => {
    const href = URL.createObjectURL(new Blob(buffers, { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

export default { initialize, render() {} };
