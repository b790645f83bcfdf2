// Sorting and filtering for the indexes, the contents list of a page, and print. Without scripts, everything still shows.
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
    const fields = [...form.querySelectorAll("[name]")];
    const asked = new URLSearchParams(location.search);
    let order = asked.get("sort") ?? ""; // a column's name, after a `-` if it descends

    // Each way in which an author signs leads to their usual one, and so does a name or a handle that is theirs alone.
    const people = new Map(Object.entries(JSON.parse(index.dataset.people)));
    const keyOf = (name) => folded(name).replace(/[^\p{L}\p{N}]/gu, "");
    const authors = new Map(rows.map((row) => [row, JSON.parse(row.dataset.authors).map((signed) => people.get(signed))]));
    function personOf(typed) {
      const key = keyOf(typed);
      const signing = (ways) => new Set([...people].filter(([signed]) => ways(signed).map(keyOf).includes(key)).map(([, usual]) => usual));
      const found = [signing((signed) => [signed]), signing((signed) => folded(signed).split(/[()]/))].find((some) => some.size === 1);
      return key && found ? [...found][0] : null;
    }

    function fits(row, { name, value }, person) {
      if (name === "filter" && person) return authors.get(row).includes(person) && (row.parentNode.dataset.person ?? person) === person;
      if (name === "filter") return folded(value).split(/\s+/).every((term) => words.get(row).includes(term));
      return !value || row.dataset[name] === value || (value === "fails its RFC" && "fails" in row.dataset);
    }

    function filter() {
      const person = personOf(form.elements.filter.value);
      for (const row of rows) row.hidden = !fields.every((field) => fits(row, field, person));
      for (const group of groups) group.body.hidden = sorted.rows.length > 0 || group.rows.every((row) => row.hidden);
      const count = (some) => new Set(some.map((row) => row.dataset.counts).filter(Boolean)).size;
      const output = form.querySelector("output");
      output.value = output.dataset.text.replace("%1", count(rows.filter((row) => !row.hidden))).replace("%2", count(rows));
    }

    function sort() {
      const header = headers.find((each) => each.dataset.column === order.replace("-", ""));
      const sign = order.startsWith("-") ? -1 : 1;
      for (const each of headers) each.ariaSort = each !== header ? null : sign > 0 ? "ascending" : "descending";
      const { compare } = new Intl.Collator(["en", "zh"], { numeric: true });
      const key = (row) => row.cells[header.cellIndex].textContent.trim();
      for (const group of groups) group.body.append(...group.rows);
      // An RFC with two authors stands under each, but only once in a sorted table.
      const distinct = [...new Map(rows.map((row) => [words.get(row), row])).values()];
      if (header) sorted.append(...distinct.sort((a, b) => !key(a) - !key(b) || sign * compare(key(a), key(b))));
    }

    // The address holds the sort and the filters, and the links to the other indexes carry them on.
    function show() {
      filter();
      const pairs = [...fields.map((field) => [field.name, field.value]), ["sort", order]];
      const query = new URLSearchParams(pairs.filter(([, value]) => value)).toString();
      for (const tab of index.querySelectorAll(".rfc-tabs a")) tab.search = query;
      history.replaceState(null, "", Object.assign(new URL(location), { search: query }));
    }

    for (const field of fields) field.value = asked.get(field.name) ?? "";
    for (const header of headers) {
      header.addEventListener("click", () => {
        const { column } = header.dataset;
        order = { [column]: `-${column}`, [`-${column}`]: "" }[order] ?? column;
        sort();
        show();
      });
    }
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", show);
    form.hidden = false;
    if (order) sort();
    show();
  }

  // `x.py#L2-L3` becomes `?to=l3#l2` here.
  function shadeLines(file) {
    const numbers = [location.hash, new URLSearchParams(location.search).get("to") ?? ""].join(" ").match(/\d+/g) ?? [];
    const lines = [...file.querySelectorAll("pre > span")].slice(numbers[0] - 1, numbers[1] ?? 0);
    for (const line of lines) line.classList.add("rfc-chosen");
    lines[0]?.scrollIntoView();
    addEventListener("hashchange", () => lines.forEach((line) => line.classList.remove("rfc-chosen")));
  }

  // Paper cannot scroll, unfold or follow a link. A formula is told its width, by which the style sheet shrinks it.
  function readyForPrint() {
    const shut = [...document.querySelectorAll(".rfc-prose details:not([open])")];
    for (const each of shut) each.open = true;
    measureFormulas();
    for (const link of document.querySelectorAll(":is(.rfc-prose, .rfc-card) a[href^='http']")) {
      const address = link.getAttribute("href");
      if (![link.textContent, encodeURI(link.textContent)].includes(address)) link.dataset.address = address;
    }
    addEventListener("afterprint", () => shut.forEach((each) => (each.open = false)), { once: true });
  }

  function measureFormulas() {
    const formulas = [...document.querySelectorAll(".rfc math:not([style*='--ems'])")];
    const widths = formulas.map((each) => each.scrollWidth / parseFloat(getComputedStyle(each).fontSize));
    formulas.forEach((each, index) => widths[index] > 10 && each.style.setProperty("--ems", widths[index]));
  }

  // The clipboard is closed to a page that is not served securely. The code is then selected, and copied the old way.
  function offerCopy(button) {
    const [code, label] = [button.nextElementSibling.querySelector("pre"), button.textContent];
    button.hidden = false;
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent);
      } catch {
        getSelection().selectAllChildren(code);
        if (!document.execCommand("copy")) return;
      }
      button.textContent = button.dataset.done;
      setTimeout(() => (button.textContent = label), 2000);
    });
  }

  function filterByLaw(module) {
    const form = module.querySelector("form");
    const { law } = form.elements;
    const show = () => {
      for (const fault of module.querySelectorAll("[data-law]")) fault.hidden = law.value && fault.dataset.law !== law.value;
      history.replaceState(null, "", Object.assign(new URL(location), { search: law.value && new URLSearchParams({ law: law.value }) }));
    };
    law.value = new URLSearchParams(location.search).get("law") ?? "";
    law.value ||= ""; // the address may name a law that has no fault
    form.addEventListener("input", show);
    form.hidden = false;
    show();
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
  document.querySelectorAll(".rfc-module").forEach(filterByLaw);
  document.querySelectorAll(".rfc-contents").forEach(follow);
  document.querySelectorAll(".rfc-file").forEach(shadeLines);
  document.querySelectorAll(".rfc-copy").forEach(offerCopy);
  addEventListener("load", measureFormulas);
  addEventListener("beforeprint", readyForPrint);
  // Anchors here are in lower case, and links written for GitHub need not be.
  if (location.hash && !targetOf(location.hash)) {
    targetOf(location.hash.toLowerCase().replace("user-content-", ""))?.scrollIntoView();
  }
})();
