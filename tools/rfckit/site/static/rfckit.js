// Sorting and filtering for the indexes, and the contents list of a page. Without scripts, everything still shows.
(() => {
  const folded = (text) => text.normalize("NFKC").toLowerCase();

  function enliven(index) {
    const form = index.querySelector("form");
    const table = index.querySelector("table");
    const headers = [...table.tHead.rows[0].cells];
    const groups = [...table.tBodies].map((body) => ({ body, rows: [...body.rows].slice(1) }));
    const rows = groups.flatMap((group) => group.rows);
    const words = new Map(rows.map((row) => [row, folded(`${row.textContent} ${row.dataset.words}`)]));
    const sorted = table.createTBody(); // a sort is over the whole table, so it sets the groups aside
    const fields = ["filter", "area", "status"].map((name) => form.elements[name]);

    function filter() {
      const [text, area, status] = fields.map((field) => field.value);
      const terms = folded(text).split(/\s+/);
      for (const row of rows) {
        const fits = (!area || row.dataset.area === area) && (!status || row.dataset.status === status);
        row.hidden = !(fits && terms.every((term) => words.get(row).includes(term)));
      }
      for (const group of groups) group.body.hidden = sorted.rows.length > 0 || group.rows.every((row) => row.hidden);
      form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
    }

    function sort(header) {
      const order = { null: "ascending", ascending: "descending", descending: null }[header.ariaSort];
      for (const each of headers) each.ariaSort = each === header ? order : null;
      const { compare } = new Intl.Collator(["en", "zh"], { numeric: true });
      const key = (row) => row.cells[header.cellIndex].textContent.trim();
      const sign = order === "descending" ? -1 : 1;
      if (order) sorted.append(...rows.toSorted((a, b) => !key(a) - !key(b) || sign * compare(key(a), key(b))));
      else for (const group of groups) group.body.append(...group.rows);
      filter();
    }

    const asked = new URLSearchParams(location.search);
    for (const field of fields) field.value = asked.get(field.name) ?? "";
    for (const header of headers) header.addEventListener("click", () => sort(header));
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", () => {
      filter();
      const chosen = new URLSearchParams(fields.filter((field) => field.value).map((field) => [field.name, field.value]));
      history.replaceState(null, "", chosen.size ? `?${chosen}` : location.pathname);
    });
    form.hidden = false;
    filter();
  }

  const targetOf = (hash) => document.getElementById(decodeURIComponent(hash.slice(1)));

  function follow(contents) {
    contents.querySelector("details").open = getComputedStyle(contents).position === "sticky";
    const links = [...contents.querySelectorAll("[data-depth] a")];
    const mark = () => {
      const current = links.findLast((link) => targetOf(link.hash).getBoundingClientRect().top < 120);
      for (const link of links) link.ariaCurrent = link === current ? "location" : null;
    };
    addEventListener("scroll", mark, { passive: true });
  }

  document.querySelectorAll(".rfc-index").forEach(enliven);
  document.querySelectorAll(".rfc-contents").forEach(follow);
  // Anchors here are in lower case, and links written for GitHub need not be.
  if (location.hash && !targetOf(location.hash)) {
    targetOf(location.hash.toLowerCase().replace("user-content-", ""))?.scrollIntoView();
  }
})();
