// Asks Pagefind for the pages that hold every term. What comes back is a stranger's text, and is only ever set as text.
(() => {
  const box = document.querySelector(".rfc-search");
  const [input, status, list, more] = ["input", "[role=status]", "ol", "button"].map((name) => box.querySelector(name));
  const root = new URL(box.dataset.root, location.href);
  const hint = status.textContent;
  const BATCH = 20;
  const HAN = "\\u3400-\\u9fff";
  const WORD = new RegExp(`[${HAN}]|(?:(?![${HAN}])[\\p{L}\\p{N}])+`, "gu"); // as search.py cuts the pages
  let engine;
  let latest;

  async function start() {
    const [first, ...others] = box.dataset.shards.split(" ").map((shard) => new URL(`_search/${shard}/`, root));
    const pagefind = await import(new URL("pagefind.js", first));
    await pagefind.options({ basePath: first.pathname, noWorker: true, ranking: { pageLength: 0.4 } });
    await pagefind.init();
    await Promise.all(others.map((other) => pagefind.mergeIndex(other.pathname)));
    return pagefind;
  }

  // Chinese beside Latin, as in 学习率scheduler, makes two terms.
  function termsOf(query) {
    const parts = query.normalize("NFKC").match(new RegExp(`["“][^"”]+["”]|[${HAN}]+|[^\\s${HAN},、。]+`, "gu")) ?? [];
    return parts.filter((part) => part.match(WORD)).map((part) => {
      const literal = part.replace(/^["“]\s*|\s*["”]$|\(\)$/g, "").replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
      return { words: part.match(WORD), pattern: literal.replace(/\s+/g, "\\s*") };
    });
  }

  // A plain search ranks, and takes the start of a word. Each phrase then narrows it.
  async function candidates(terms) {
    const pagefind = await (engine ??= start());
    const ask = async (query) => (await pagefind.search(query)).results;
    // As the start of a word, the T of T_0 would match most of the index.
    const telling = terms.flatMap(({ words }) => words.filter((word) => words.length === 1 || !/^\w\w?$/.test(word)));
    let found = telling.length ? await ask(telling.join(" ")) : null;
    for (const { words } of terms.filter((term) => term.words.length > 1)) {
      const whole = await ask(`"${words.join(" ")}"`);
      const unfinished = /\w$/.test(words.at(-1)) && whole.length === 0; // as in paddle.nanmed
      const ids = new Set(whole.map((result) => result.id));
      found = (found ?? whole).filter((result) => unfinished || ids.has(result.id));
    }
    return found;
  }

  function marked(tag, text, pattern) {
    const element = document.createElement(tag);
    text.split(pattern).forEach((piece, index) => {
      element.append(index % 2 ? Object.assign(document.createElement("mark"), { textContent: piece }) : piece);
    });
    return element;
  }

  function excerpt(text, patterns) {
    const starts = patterns.map((pattern) => text.search(pattern)).filter((start) => start >= 0);
    const windows = [];
    for (const start of starts.length ? starts.sort((a, b) => a - b) : [0]) {
      const last = windows.at(-1);
      if (!last || start > last[1] - 20) windows.push([Math.max(start - 45, last?.[1] ?? 0), start + 110]);
    }
    const pieces = windows.slice(0, 3).map(([from, to]) => {
      const piece = text.slice(from, to).toWellFormed(); // without the halves of words at its ends
      const head = from ? piece.replace(/^\w{0,20}[\s.,，。]*/, "…") : piece;
      return to < text.length ? head.replace(/\s*\w{0,20}$/, "") : head;
    });
    return pieces.join(" ") + (windows.at(-1)[1] < text.length ? "…" : "");
  }

  // Null for a page that Pagefind offered only as a near miss.
  function itemFor({ content, meta }, terms) {
    const whole = content.replace(/\u2060 ?/g, "").replaceAll("\u2017", "_");
    const patterns = terms.map((term) => new RegExp(term.pattern, "iu"));
    if (!patterns.every((pattern) => pattern.test(whole))) return null;
    const any = new RegExp(`(${terms.map((term) => term.pattern).join("|")})`, "iu");
    const text = whole.slice(meta.heading.length).replace(/^\.? /, "");
    const link = Object.assign(marked("a", meta.heading, any), { href: new URL(meta.url, root) });
    const item = document.createElement("li");
    item.append(link, marked("small", meta.byline, any), marked("p", excerpt(text, patterns), any));
    return item;
  }

  async function showMore(search) {
    const items = [];
    while (items.length < BATCH && search.waiting.length && search === latest) {
      const pages = await Promise.all(search.waiting.splice(0, BATCH).map((result) => result.data()));
      items.push(...pages.map((page) => itemFor(page, search.terms)).filter(Boolean));
    }
    if (search !== latest) return;
    list.replaceChildren(...(search.items = [...search.items, ...items]));
    const count = search.items.length + search.waiting.length;
    const pages = `${search.waiting.length ? "About " : ""}${count} ${count === 1 ? "page" : "pages"}`;
    status.textContent = search.terms.length ? `${count ? pages : "No page"} for “${search.query}”` : hint;
    more.hidden = search.waiting.length === 0;
  }

  async function run() {
    const query = input.value.trim();
    const search = (latest = { query, terms: termsOf(query), waiting: [], items: [] });
    history.replaceState(null, "", query ? `?${new URLSearchParams({ q: query })}` : location.pathname);
    if (search.terms.length) status.textContent = "Searching…";
    try {
      if (search.terms.length) search.waiting = await candidates(search.terms);
      await showMore(search);
    } catch (error) {
      engine = null;
      status.textContent = location.protocol === "file:"
        ? "Browsers allow this search only on a site that is served. Try rfckit html --serve, or the index's filter."
        : `Search failed: ${error.message}`;
    }
  }

  let timer;
  input.addEventListener("input", (event) => {
    clearTimeout(timer);
    if (!event.isComposing) timer = setTimeout(run, 200);
  });
  input.addEventListener("compositionend", run);
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  more.addEventListener("click", () => showMore(latest));
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  if (input.value) run();
})();
