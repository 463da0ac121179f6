// Python writes all the HTML. This shows it, keeps the reader's place, and reports each data-act.
function redraw(host, html) {
  const focused = host.contains(document.activeElement) && document.activeElement;
  const alike = ({ dataset }) =>
    [...host.querySelectorAll("[data-act]")].filter(
      (each) => each.dataset.act === dataset.act && each.dataset.key === dataset.key,
    );
  const kin = ({ dataset }) => [...host.querySelectorAll(`[data-act="${dataset.act}"]`)];
  const [place, rank] = focused ? [alike(focused).indexOf(focused), kin(focused).indexOf(focused)] : [];
  const opened = [...host.querySelectorAll("details[open]")].map((each) => `.${each.className}`);
  const scrolled = host.querySelector(".eq-abstract")?.scrollTop;
  host.innerHTML = html;
  for (const selector of opened) host.querySelector(selector)?.setAttribute("open", "");
  if (scrolled) host.querySelector(".eq-abstract")?.scrollTo(0, scrolled);
  if (!focused) return;
  // After Drop or Remove, the focus goes to the next such button.
  const same = host.querySelector("[data-wants-focus]") ?? alike(focused)[place];
  const next = kin(focused)[rank] ?? kin(focused).at(-1) ?? host.querySelector(`[data-key="${focused.dataset.key}"]`);
  (same ?? next ?? host.querySelector("h1") ?? host).focus({ preventScroll: Boolean(same) || !next });
}

function render({ model, el }) {
  el.classList.add("eq-view");
  el.innerHTML = '<div tabindex="-1"></div><dialog tabindex="-1" aria-label="Abstract"></dialog>';
  const [page, dialog] = el.children;
  let opener = null;

  const report = (target) => {
    const { act, key } = target.dataset;
    if (act === "open" && page.contains(target)) opener = key;
    model.send({ act, key, value: target.value ?? "" });
  };
  el.onclick = (event) => {
    if (event.target === dialog) return dialog.close();
    const line = getSelection().isCollapsed && event.target.closest(".eq-line")?.querySelector("[data-act]");
    const target = line || event.target.closest("[data-act]:not(select, input)");
    // Dragging over a quote to copy it is not a click.
    const copying = target?.role === "button" && target.contains(getSelection().anchorNode) && !getSelection().isCollapsed;
    if (target && !copying) report(target);
  };
  el.onchange = (event) => report(event.target);
  el.onkeydown = (event) => {
    if (event.target.role === "button" && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      report(event.target);
    }
  };
  dialog.onclose = () => {
    model.send({ act: "close", key: "" });
    if (!page.contains(document.activeElement)) {
      (page.querySelector(`[data-key="${CSS.escape(opener)}"]`) ?? page).focus({ preventScroll: true });
    }
  };

  model.on("change:page", () => redraw(page, model.get("page")));
  model.on("change:abstract", () => {
    if (!model.get("abstract")) return dialog.close();
    redraw(dialog, model.get("abstract"));
    if (dialog.open || opener === null) return;
    dialog.showModal();
    dialog.querySelector("mark")?.focus();
  });
  redraw(page, model.get("page"));
}

export default { render };
