// Scans the text of every page for the reader's terms. That text is a stranger's, and is only ever set as text.
(() => {
  const box = document.querySelector(".rfc-search");
  const [input, status, list, more] = ["input", "[role=status]", "ol", "button"].map((name) => box.querySelector(name));
  const texts = new URL(box.dataset.texts, location.href);
  const hint = status.textContent;
  const BATCH = 20;
  const OPENING = 400; // characters, in which a page says what it is about
  const HAN = "\\u3400-\\u9fff";
  // A phrase, whose quote may still be open; a run of Chinese; or a run of anything else.
  const TERM = new RegExp(`["“][^"“”]*["”]?|[${HAN}]+|[^\\s${HAN}"“”,、。;?!()]+`, "gu");
  const CHINESE = new RegExp(`^[${HAN}]{3,}$`);
  const PARTICLES = "的之与和及或";
  const NUMBERED = /^([a-z]{2,8})?[\s#_-]*(\d{1,6})$/; // `PEP 8`, `pep-0008`, `#8`
  let loading;
  let search;

  async function load() {
    const reply = await fetch(texts, { cache: "no-cache" });
    if (!reply.ok) throw new Error(reply.statusText);
    const pages = await new Response(reply.body.pipeThrough(new DecompressionStream("gzip"))).json();
    return pages.map(({ names = [], parameters = [], path = "", number = "", ...page }) => {
      const [title, text] = [page.title, page.text].map((each) => each.normalize("NFKC"));
      const whole = [title, text, ...names, ...parameters, number, path.normalize("NFKC")].join(" ");
      return { ...page, names, parameters, path, number, heading: title, whole };
    });
  }

  function termOf(word, isPhrase = false) {
    const literal = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s*");
    const source = (/^[a-z\d]/i.test(word) ? "(?<![a-z\\d])" : "") + literal; // from the start of any part of a name
    return { word, source, isPhrase, pattern: new RegExp(source, "gi") };
  }

  // A name may be pasted with its backticks, its brackets, its arguments and the variable that takes its result.
  function termsOf(query) {
    let plain = query.normalize("NFKC").replaceAll("`", " ").replace(/^[>\s]*\w+\s*=\s*(?=[\w.]+\()/, "");
    for (let before; before !== plain; ) [before, plain] = [plain, plain.replace(/(?<=\w)\([^()]*(\)|$)/g, "")];
    return (plain.match(TERM) ?? [])
      .map((typed) => termOf(typed.replace(/^["“'‘\s[【<]+|["”'’\s.:\]】>]+$/g, ""), /^["“]/.test(typed)))
      .filter(({ word }) => /[\p{L}\p{N}]/u.test(word));
  }

  // Chinese is typed without spaces. With no dictionary, the words are the longest pieces that the page has. One
  // character is a word only at the end, as a particle, or where it forms a word with the one before it.
  function chineseWords(run, text) {
    const words = [];
    for (let start = 0, end; start < run.length; start = end) {
      for (end = run.length; end > start && !text.includes(run.slice(start, end)); ) end--;
      const mayStandAlone = start && (end === run.length || PARTICLES.includes(run[start]) || text.includes(run.slice(start - 1, end)));
      if (end === start || (end - start === 1 && !mayStandAlone)) return [];
      words.push(run.slice(start, end));
    }
    return words;
  }

  // Gives each term the means to find what stands for it on a page that lacks it as typed.
  function withStandIns(terms, pages) {
    const packages = new Set(pages.flatMap((page) => page.names.map((name) => name.split(".")[0].toLowerCase())));
    return terms.map((term) => {
      const { word, isPhrase } = term;
      const parts = word.split(".");
      let standIns = () => [];
      if (!isPhrase && CHINESE.test(word)) {
        const splits = new Map(pages.map((page) => [page, chineseWords(word, page.whole)]));
        const isSound = (words) => words.length && words.every((piece) => piece.length > 1 || PARTICLES.includes(piece));
        const hasSound = [...splits.values()].some(isSound); // then a split that leaves one character over is chance
        standIns = (page) => (hasSound && !isSound(splits.get(page)) ? [] : splits.get(page).map((piece) => termOf(piece)));
      } else if (!isPhrase && /^\w*(\.[a-z_]\w*)+$/i.test(word) && !packages.has(parts[0].toLowerCase())) {
        const last = termOf(parts.at(-1)); // `F.relu` and `x.relu` are calls of a proposed `relu`
        const isAnywhere = last.word.length > 3 && !pages.some((page) => page.whole.includes(word));
        standIns = (page) => (isAnywhere || page.names.some((name) => closeness(last.word, name)) ? [last] : []);
      }
      return { ...term, standIns };
    });
  }

  // Whether the query is the page's number in any spelling, or its file's name.
  function identifies(query, page) {
    const plain = query.normalize("NFKC").toLowerCase().replaceAll("\\", "/").replace(/^[`"'[]+|[`"'\]]+$|(?<=\.\w+)[:#].*/g, "");
    const [, series = "rfc", number] = plain.match(NUMBERED) ?? [];
    if (number && page.number && Number(number) === Number(page.number)) {
      return ["rfc", "proposal"].includes(series) || termOf(series).pattern.test(page.whole);
    }
    const [typed, path] = [plain, page.path.normalize("NFKC").toLowerCase()].map((name) => `/${name.replace(/\.(md|rst|html)$/, "")}`);
    const isFileName = /[\d/]|\.(md|rst|html)$/.test(plain) && !page.names.some((name) => closeness(plain, name));
    return Boolean(page.path) && isFileName && (path.endsWith(typed) || typed.endsWith(path));
  }

  // How surely `word` means `name`: its whole, then its end, as `nanmedian` does, then a beginning of either.
  function closeness(word, name) {
    const [sought, parts] = [word.toLowerCase(), name.toLowerCase().split(".")];
    const tails = parts.map((_, start) => parts.slice(start).join("."));
    const sameCase = name.includes(word) ? 10 : 0;
    if (tails.includes(sought)) return (tails[0] === sought ? 400 : 300) + sameCase - parts.length;
    const begun = tails.findLast((tail) => tail.startsWith(sought));
    return begun && !sought.includes(".") === !begun.includes(".") ? 100 + (50 * sought.length) / begun.length : 0;
  }

  // The API that a page proposes counts most, then a parameter that it proposes, then its title, then how densely and
  // how early it has the term. Among other words, a parameter's name is likely to be just a word.
  function score(page, { word, pattern }, isAlone) {
    const count = page.whole.match(pattern)?.length ?? 0;
    if (!count) return -Infinity;
    const proposed = page.parameters.includes(word) ? (isAlone ? 200 : 1) : 0;
    const named = Math.max(proposed, ...page.names.map((name, place) => closeness(word, name) - (place > 0)));
    const density = count / (count + 2 + page.whole.length / 2000);
    return named + (page.heading.search(pattern) >= 0 ? 3 : 0) + 2 * density + (page.whole.search(pattern) < OPENING ? 1 : 0);
  }

  // The term as typed counts for more than its stand-ins, unless they name what the page proposes.
  function bestScore(page, term, isAlone) {
    const others = term.standIns(page).map((standIn) => score(page, standIn, false));
    const mean = others.length ? others.reduce((sum, part) => sum + part) / others.length : -Infinity;
    const typed = score(page, term, isAlone);
    return Math.max(typed, mean - (typed > -Infinity ? 0 : others.length / 2));
  }

  // A variant, such as `nanmedian`, is explained in the words of its original, and so may use them more. Where both
  // open with the terms, and neither title has them, the original goes first.
  function favourOriginals(scored, terms) {
    const opens = (page, { pattern }) => page.heading.search(pattern) < 0 && page.whole.slice(0, OPENING).search(pattern) >= 0;
    const about = scored.filter(({ page, total }) => total < 100 && terms.every((term) => opens(page, term)));
    const named = about.map((each) => [each, each.page.names[0]?.split(".").at(-1).toLowerCase()]);
    for (const [original, name] of named.filter(([, name]) => /^[a-z]\w{3}/.test(name ?? ""))) {
      const variants = named.filter(([, other]) => other !== name && (other?.startsWith(name) || other?.endsWith(name)));
      original.total = Math.max(original.total, ...variants.map(([variant]) => variant.total + 0.001));
    }
  }

  function ranked(pages, terms, query) {
    const totalOf = (page) => terms.reduce((sum, term) => sum + bestScore(page, term, terms.length === 1), 0);
    const scored = pages
      .map((page) => ({ page, total: identifies(query, page) ? 1000 : totalOf(page) }))
      .filter(({ total }) => total > -Infinity);
    favourOriginals(scored, terms);
    return scored.sort((a, b) => b.total - a.total).map(({ page }) => page);
  }

  function marked(tag, text, terms) {
    const element = document.createElement(tag);
    text.split(new RegExp(`(${terms.map((term) => term.source).join("|")})`, "i")).forEach((piece, index) => {
      element.append(index % 2 ? Object.assign(document.createElement("mark"), { textContent: piece }) : piece);
    });
    return element;
  }

  function excerpt(text, terms) {
    const starts = terms.map((term) => text.search(term.pattern)).filter((start) => start >= 0);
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

  function itemFor(page) {
    const terms = search.terms.flatMap((term) => [term, ...term.standIns(page)]);
    const link = Object.assign(marked("a", page.title, terms), { href: new URL(`../${page.url}`, texts) });
    const item = document.createElement("li");
    item.append(link, marked("small", page.byline, terms), marked("p", excerpt(page.text, terms), terms));
    return item;
  }

  function showUpTo(count) {
    list.append(...search.found.slice(list.children.length, count).map(itemFor));
    more.hidden = list.children.length === search.found.length;
  }

  // `place` is where the reader was when they left this list for a result.
  async function run(place) {
    const query = input.value.trim();
    const mine = (search = { terms: termsOf(query), found: [] });
    history.replaceState(place, "", query ? `?${new URLSearchParams({ q: query })}` : location.pathname);
    let message = hint;
    if (mine.terms.length) {
      status.textContent = box.dataset.busy;
      try {
        const pages = await (loading ??= load());
        mine.terms = withStandIns(mine.terms, pages);
        mine.found = ranked(pages, mine.terms, query);
        const wording = box.dataset[["none", "one"][mine.found.length] ?? "many"];
        message = wording.replace("%1", mine.found.length).replace("%2", () => query);
      } catch {
        loading = null;
        message = box.dataset[location.protocol === "file:" ? "unserved" : "failed"];
      }
    }
    if (mine !== search) return;
    list.replaceChildren();
    showUpTo(place?.shown ?? BATCH);
    status.textContent = message;
    if (place) scrollTo(0, place.scrolled);
  }

  let timer;
  const remember = () => history.replaceState({ shown: list.children.length, scrolled: scrollY }, "");
  input.addEventListener("input", (event) => {
    clearTimeout(timer);
    if (!event.isComposing) timer = setTimeout(() => run(null), 100);
  });
  input.addEventListener("compositionend", () => run(null));
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    clearTimeout(timer);
    run(null);
  });
  more.addEventListener("click", () => {
    const shown = list.children.length;
    showUpTo(shown + BATCH);
    list.children[shown].querySelector("a").focus({ preventScroll: true });
    remember();
  });
  list.addEventListener("click", remember);
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  if (history.state) input.autofocus = false; // focusing would scroll back to the top
  if (input.value) run(history.state);
})();
