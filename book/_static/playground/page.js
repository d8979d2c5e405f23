// The playground's page. What a reader types is only ever set as text, and is sent nowhere.

import { makeMovable } from "./dragging.js";
import { loadModel } from "./model.js";
import { asProse, parse } from "./prose.js";
import { search } from "./search.js";

const MOST_ITEMS = 30, LONGEST_WORD = 40, ORDERS = 4, RIVALS = 3;
const READY = "It runs in this page, and nothing that you type leaves it. The first try downloads under 40 MB.";
const find = (selector) => document.querySelector(`#playground ${selector}`);
const say = (message) => (find(".message").textContent = message);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function percent(p) {
  if (p < 0.001) return "under 0.1%";
  return p > 0.995 && p < 1 ? "over 99%" : `${(100 * p).toFixed(p < 0.1 ? 1 : 0)}%`;
}

function objection(text, items) {
  if (!/\p{L}/u.test(text)) return "Type a few words first, or pick one of the sentences.";
  if (/<\/?[a-z!][^>]*>/i.test(text)) return "That looks like HTML. Type a plain sentence, without tags.";
  if (/(?!\p{Script=Latin})\p{L}/u.test(text)) return "This model reads only English, in Latin letters.";
  if (items.length < 2) return "One word has only one order. Type a few more.";
  if (items.length > MOST_ITEMS) {
    return `That is ${items.length} words and marks, and this page takes ${MOST_ITEMS}. Try a shorter sentence.`;
  }
  if (items.some((item) => item[0].length > LONGEST_WORD)) return "One of those words is too long. Is a space missing?";
}

function shuffled(items) {
  const order = items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
  return asProse(order) === asProse(items) ? [...order.slice(1), order[0]] : order;
}

let model;

async function opened() {
  if (model) return model;
  const bar = find("progress");
  say("Downloading the model…");
  Object.assign(bar, { hidden: false, value: 0 });
  try {
    model = await loadModel((share) => (bar.value = share));
  } catch (error) {
    console.warn(error);
    say("The model could not be downloaded or started. Check your connection, and try again.");
  }
  bar.hidden = true;
  return model;
}

async function putBack(text) {
  const items = parse(text), problem = objection(text, items);
  find(".result").hidden = true;
  if (problem) return say(problem);
  if (!(await opened())) return;
  const bag = shuffled(items), orders = await search(model, bag), best = asProse(orders[0].items);
  say(best === asProse(items) ? `The model found your sentence: ${best}` : `The model prefers: ${best}`);
  find(".bag").replaceChildren(...bag.map((item) => Object.assign(element("button", "word", asProse([item])), { item })));
  const shown = orders.filter((order, n) => n < 2 || (n < ORDERS && order.probability >= 0.001));
  find(".orders").replaceChildren(...shown.map(orderRow));
  find(".steps").replaceChildren(...orders[0].steps.map((step) => stepRow(step, bag)));
  find(".yours").textContent = "";
  find(".result").hidden = false;
}

function withShare(made, probability) {
  made.style.setProperty("--share", `${100 * probability}%`);
  made.append(" ", element("span", "share", percent(probability)));
  return made;
}

function orderRow({ items, probability }) {
  return withShare(element("li", "", element("span", "sentence", asProse(items))), probability);
}

function stepRow({ item, choices }, bag) {
  const rivals = choices.filter((choice) => choice.item !== item && choice.probability >= 0.01);
  const shown = [choices.find((choice) => choice.item === item), ...rivals.slice(0, RIVALS)];
  return element("li", "", ...shown.map((c) => withShare(element("span", "word", asProse([bag[c.item]])), c.probability)));
}

async function scoreYours() {
  const items = [...find(".bag").children].map((word) => word.item);
  const [{ probability }] = await search(model, items, true);
  find(".yours").textContent = `The model gives your order ${percent(probability)}: ${asProse(items)}`;
}

// The runtime takes one job at a time.
let jobs = Promise.resolve();
const inTurn = (job) => (jobs = jobs.then(job).catch((error) => say(`Something went wrong: ${error.message}`)));

const input = find("input");
find("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = input.value;
  inTurn(() => putBack(text));
});
for (const example of find(".examples").children) {
  example.addEventListener("click", () => {
    input.value = example.textContent;
    find("form").requestSubmit();
  });
}
makeMovable(find(".bag"), () => inTurn(scoreYours));
document.querySelectorAll("#playground [disabled]").forEach((control) => (control.disabled = false));
say(READY);
