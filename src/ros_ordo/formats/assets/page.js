"use strict";
const rows = [...document.getElementById("decision-table").tBodies];
const [text, standing, contract] = ["text", "standing", "contract"].map((name) =>
  document.getElementById(`filter-${name}`),
);
const folded = (value) => value.normalize("NFKC").toLowerCase();
let contents;

function filter() {
  const words = folded(text.value).match(/\S+/g) ?? [];
  // Labels are in every row, so only values are searched.
  if (words.length) {
    contents ??= rows.map((row) =>
      folded([...row.rows[0].cells, ...row.querySelectorAll("dd")].map((cell) => cell.textContent).join("\n")),
    );
  }
  let shown = 0;
  rows.forEach((row, at) => {
    const matches =
      (!standing.value || row.dataset.standing === standing.value) &&
      (!contract.value || row.dataset.contract === contract.value) &&
      words.every((word) => contents[at].includes(word));
    if (row.hidden === matches) row.hidden = !matches;
    shown += matches;
  });
  document.getElementById("filter-count").textContent = `${shown} of ${rows.length} in this table`;
}

function reveal(fragment) {
  const row = rows.find((each) => `#${each.id}` === fragment);
  if (!row) return;
  if (row.hidden) {
    text.value = standing.value = contract.value = "";
    filter();
  }
  row.querySelector("details").open = true;
  row.scrollIntoView();
  row.querySelector("summary").focus();
}

document.getElementById("filters").hidden = false;
document.getElementById("filters").addEventListener("input", filter);
document.getElementById("attention").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  // After the browser's own jump, which moves the focus.
  if (link) setTimeout(reveal, 0, link.hash);
});
window.addEventListener("pageshow", () => {
  filter();
  reveal(location.hash);
});
filter();
