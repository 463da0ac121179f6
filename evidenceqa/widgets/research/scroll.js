// The part's new content comes in a message of its own, and takes a moment to be laid out.
const SETTLE_MS = 100;

function render({ model, el }) {
  model.on("msg:custom", ({ place }) =>
    setTimeout(() => el.closest(".eq-panel")?.querySelector(place)?.scrollIntoView({ block: "nearest" }), SETTLE_MS),
  );
}

export default { render };
