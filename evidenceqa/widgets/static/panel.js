// What the stock widgets lack for keyboards and screen readers.
function describe(panel) {
  for (const button of panel.querySelectorAll(".widget-toggle-button")) {
    button.setAttribute("aria-pressed", button.classList.contains("mod-active"));
  }
  for (const handle of panel.querySelectorAll(".noUi-handle")) {
    handle.setAttribute("aria-label", handle.closest(".widget-slider").querySelector(".widget-label").textContent);
  }
  for (const live of panel.querySelectorAll(".eq-live")) live.setAttribute("aria-live", "polite");
}

function render({ el }) {
  const watcher = new MutationObserver(() => describe(el.closest(".eq-panel")));
  let frame;
  const attach = () => {
    const panel = el.closest(".eq-panel");
    if (!panel) return (frame = requestAnimationFrame(attach));
    // Otherwise JupyterLab takes the keys: Enter edits the cell, and "d d" deletes it.
    panel.setAttribute("data-lm-suppress-shortcuts", "true");
    watcher.observe(panel, { subtree: true, childList: true, attributeFilter: ["class"] });
    describe(panel);
  };
  attach();
  return () => {
    cancelAnimationFrame(frame);
    watcher.disconnect();
  };
}

export default { render };
