// The header, and the choice of a view. A view has `nodes`, and `refresh()` for a changed state.
"use strict";

const VIEWS = {
  fragments: {title: "Fragments", make: (form) => new FragmentsView(form)},
  memory: {title: "Shared memory", make: (form) => MemoryView.of(form)},
  dot: {title: "Dot product", make: (form) => DotView.of(form)},
};

const byId = (id) => document.getElementById(id);
const viewName = () => state.choice("view", Object.keys(VIEWS));
const shapeOf = (form) => form.name.split(".")[0];
const variantOf = (form) => form.name.split(".").slice(1).join(".");
let currentView = null;

// Typed values stay only if the new form's factors can take them.
function chooseForm(form) {
  const {A, B} = state.form;
  const alike = A?.type === form.A?.type && B?.type === form.B?.type && A?.cols <= form.A?.cols;
  state.change({form: form.name, ...(alike ? {} : {a: null, b: null, c: null})});
}

function formPicker(current) {
  const forms = [...FORMS.values()];
  const numerically = new Intl.Collator("en", {numeric: true}).compare;
  const groups = [...new Set(forms.map(({family}) => family))].map((family) => {
    const shapes = new Set(forms.filter((form) => form.family === family).map(shapeOf));
    return el("optgroup", {label: family},
              [...shapes].sort(numerically).map((shape) => new Option(shape, shape)));
  });
  const withShape = (shape) => forms.filter((form) => shapeOf(form) === shape);
  const labelOf = (form) =>
    form.sums ? `${variantOf(form)} → ${form.D.type}` : variantOf(form) || form.D.type;
  const variants = withShape(shapeOf(current)).map((form) => [form.name, labelOf(form)]);
  const chooseShape = (shape) =>
    chooseForm(FORMS.get(`${shape}.${variantOf(current)}`) ?? withShape(shape)[0]);
  return [
    menu("shape", "Shape", groups, shapeOf(current), chooseShape),
    menu("form", "Form", variants, current.name, (name) => chooseForm(FORMS.get(name))),
  ];
}

function refresh() {
  for (const link of byId("views").children) link.href = state.link({view: link.dataset.view});
  byId("link").href = state.link();
  currentView.refresh();
}

function render() {
  const focused = document.activeElement?.id;
  const {form} = state;
  const themes = ["system", "light", "dark"];
  const theme = state.choice("theme", themes);
  document.documentElement.dataset.theme = theme;
  document.title = `${form.name}: ${VIEWS[viewName()].title} · drywarp`;
  fill(
    byId("views"),
    Object.entries(VIEWS).map(
      ([view, {title}]) => el(
        "a", {id: `to-${view}`, "data-view": view, "aria-current": view === viewName() && "page"},
        title)));
  fill(byId("picker"), formPicker(form));
  fill(byId("settings"), menu("theme", "Theme", themes.map((name) => [name, name]), theme));
  densityWatcher.disconnect();
  currentView = VIEWS[viewName()].make(form);
  fill(byId("view"), currentView.nodes);
  refresh();
  if (focused) byId(focused)?.focus();
}

function onKey(event) {
  if (event.target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey)
    return;
  const view = Object.keys(VIEWS)[event.key - 1];
  if (view) location.hash = state.link({view});
  if (event.key === "Escape") state.update(NO_SELECTION);
}

function follow() {
  state.read();
  render();
}

document.addEventListener("statechange", refresh);
document.addEventListener("viewchange", render);
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", follow);
follow();
