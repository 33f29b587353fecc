const entries = [...document.querySelectorAll("details")].map((entry) => [entry, entry.textContent.toLowerCase()]);

function filter() {
  const query = document.querySelector("[type=search]").value.trim().toLowerCase();
  const state = document.querySelector("[name=show]:checked").value;
  for (const [entry, text] of entries) {
    entry.hidden = !text.includes(query) || (state !== "all" && !entry.classList.contains(state));
  }
  for (const section of document.querySelectorAll("section")) {
    section.hidden = !section.querySelector("details:not([hidden])");
  }
  const shown = entries.filter(([entry]) => !entry.hidden).length;
  document.querySelector("output").textContent = `${shown} of ${entries.length}`;
}

document.querySelector("nav").addEventListener("input", filter);
filter();
