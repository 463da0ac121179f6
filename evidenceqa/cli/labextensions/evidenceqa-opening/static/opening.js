// A JupyterLab extension with no build step, loaded only by `evidenceqa lab`. Widgets live in the kernel,
// so a notebook can open on a working answer only by running a cell. It runs this cell, and no edit of it.
(() => {
  const CELL = "from evidenceqa.widgets.workbench import Workbench\n\nworkbench = Workbench()\nworkbench";
  const seen = new WeakSet();

  async function open(app, panel) {
    if (!panel?.content?.model?.cells || seen.has(panel)) return;
    seen.add(panel);
    await Promise.all([panel.context.ready, panel.sessionContext.ready]);
    const kernel = panel.sessionContext.session?.kernel;
    const index = [...panel.content.model.cells].findIndex(
      (cell) => cell.type === "code" && cell.sharedModel.getSource() === CELL,
    );
    if (!kernel || index < 0) return;
    // After a reload of the page the kernel still holds the workbench, with the user's edits.
    const question = { code: "", silent: true, user_expressions: { there: "'workbench' in globals()" } };
    const reply = await kernel.requestExecute(question).done;
    if (reply.content.user_expressions.there.data["text/plain"] === "True") return;
    if (app.shell.currentWidget !== panel) return seen.delete(panel);
    panel.content.deselectAll();
    panel.content.activeCellIndex = index;
    await app.commands.execute("notebook:run-cell");
  }

  const plugin = {
    id: "evidenceqa-opening:plugin",
    autoStart: true,
    activate(app) {
      app.restored.then(() => {
        app.shell.currentChanged.connect(() => open(app, app.shell.currentWidget));
        open(app, app.shell.currentWidget);
      });
    },
  };
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["evidenceqa-opening"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
