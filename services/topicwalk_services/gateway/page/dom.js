// Making and changing elements. Strings only ever become text nodes or attribute values.

export const byId = (id) => document.getElementById(id);

/** `el("li.chip", {title}, child, …)`: a tag with classes, its properties and its children. */
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

/** Show a message in an element, or hide the element when there is none. */
export function say(element, message) {
  element.hidden = !message;
  // Screen readers announce every write, also of the same words.
  if (element.textContent !== (message ?? "")) element.textContent = message ?? "";
}

/** Say why something that the user just did has failed, wherever the page is scrolled to. */
export function complain(element, message) {
  say(element, message);
  if (message) element.scrollIntoView({ block: "nearest" });
}

/** Fill a description list from an object. Entries without a value are left out. */
export function describe(list, facts) {
  const given = Object.entries(facts).filter(([, value]) => value);
  list.replaceChildren(
    ...given.map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, el("bdi", {}, value)))),
  );
}

/** Fill the place of content that is not there, with a heading and advice. No title hides it. */
export function showState(element, title, advice, { busy = false } = {}) {
  element.hidden = !title;
  element.classList.toggle("busy", busy);
  element.replaceChildren(el("strong", {}, title), el("span.hint", {}, advice));
}

export function bar(fraction) {
  const element = el("span.bar", {}, el("span"));
  setBar(element, fraction);
  return element;
}

export function setBar(element, fraction) {
  element.firstChild.style.width = `${100 * fraction}%`;
}

/** Give `parent` a child for each item, reusing the old ones so that focus and state survive. */
export function reconcile(parent, items, { key, create, update }) {
  const old = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  const children = items.map((item) => {
    const child = old.get(key(item)) ?? create(item);
    old.delete(key(item));
    child.dataset.key = key(item);
    update(child, item);
    return child;
  });
  old.forEach((child) => child.remove());
  const focused = document.activeElement;
  children.forEach((child, place) => {
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place]);
  });
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
}
