// What the stock widgets lack for keyboards and screen readers, and for a server that has stopped.
const PATIENCE_MS = 4000;
const SILENT = "evidenceqa is not answering, so the controls do nothing. If it was stopped, start it again. If not, wait, or reload this page.";

function describe(panel) {
  for (const button of panel.querySelectorAll(".widget-toggle-button")) {
    button.setAttribute("aria-pressed", button.classList.contains("mod-active"));
  }
  for (const handle of panel.querySelectorAll(".noUi-handle")) {
    handle.setAttribute("aria-label", handle.closest(".widget-slider").querySelector(".widget-label").textContent);
  }
  for (const live of panel.querySelectorAll(".eq-live")) live.setAttribute("aria-live", "polite");
}

const usable = (element) => element?.isConnected && !element.disabled && element.checkVisibility();

// A button that is disabled or hidden drops the focus. It goes to Cancel, and from there to the result.
function focusKeeper(panel) {
  let last = null;
  document.addEventListener("focusin", ({ target }) => (last = panel.contains(target) ? target : null));
  document.addEventListener("pointerdown", ({ target }) => panel.contains(target) || (last = null));
  return () => {
    const dropped = last?.disabled || last?.closest(".eq-hidden");
    if (!dropped || ![document.body, last].includes(document.activeElement)) return;
    const places = [".eq-working button", ".eq-view h1[tabindex]", ".eq-asking input"];
    places.map((place) => panel.querySelector(place)).find(usable)?.focus({ preventScroll: true });
  };
}

// On a closed list, an arrow or a letter would choose an example and so ask it.
function openExamples(event) {
  const chooses = event.key.startsWith("Arrow") || event.key.startsWith("Page") || /^(\S|Home|End)$/.test(event.key);
  if (event.target.matches(".eq-examples select") && chooses && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    event.target.showPicker?.();
  }
}

function watchServer(panel, model, el) {
  let timer = null;
  model.on("msg:custom", () => {
    clearTimeout(timer);
    timer = null;
    el.replaceChildren();
  });
  const warn = () => el.replaceChildren(Object.assign(document.createElement("p"), { className: "eq-failure", role: "alert", textContent: SILENT }));
  const ping = (event) => {
    if (event.type === "keydown" && event.key !== "Enter") return;
    timer ??= setTimeout(warn, PATIENCE_MS);
    model.send({});
  };
  for (const type of ["click", "change", "keydown"]) panel.addEventListener(type, ping, true);
}

function render({ model, el }) {
  let frame, watcher;
  // Voilà starts a new kernel for a reload, which finds this tab's work by the address.
  if (document.body.dataset.voila && model.get("tab")) {
    const address = new URL(location);
    address.searchParams.set("tab", model.get("tab"));
    history.replaceState(null, "", address);
  }
  const attach = () => {
    const panel = el.closest(".eq-panel");
    if (!panel) return (frame = requestAnimationFrame(attach));
    // Otherwise JupyterLab takes the keys: Enter edits the cell, and "d d" deletes it.
    panel.setAttribute("data-lm-suppress-shortcuts", "true");
    const keepFocus = focusKeeper(panel);
    watcher = new MutationObserver(() => {
      describe(panel);
      // Several widgets change together, and each comes in a message of its own.
      setTimeout(keepFocus, 50);
    });
    watcher.observe(panel, { subtree: true, childList: true, attributeFilter: ["class", "disabled"] });
    panel.addEventListener("keydown", openExamples);
    watchServer(panel, model, el);
    describe(panel);
  };
  attach();
  return () => {
    cancelAnimationFrame(frame);
    watcher?.disconnect();
  };
}

export default { render };
